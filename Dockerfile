FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
ARG FEATURES
RUN cargo build --release --locked --features "$FEATURES" && strip target/release/crewroom

FROM debian:bookworm-slim
ARG FEATURES
RUN if [ "$FEATURES" = cluster ]; then apt-get update && apt-get install -y --no-install-recommends libpq5 && rm -r /var/lib/apt/lists; fi
RUN useradd --system --uid 7420 crewroom && install -d -o crewroom -m 700 /data
COPY --from=build /source/target/release/crewroom /usr/local/bin/
USER crewroom
ENV CREWROOM_DATA=/data CREWROOM_LISTEN=0.0.0.0:7420
VOLUME /data
EXPOSE 7420
ENTRYPOINT ["crewroom"]
