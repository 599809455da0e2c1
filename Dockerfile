FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked && strip target/release/crewroom

FROM debian:bookworm-slim
RUN useradd --system --uid 7420 crewroom && install -d -o crewroom -m 700 /data
COPY --from=build /source/target/release/crewroom /usr/local/bin/
USER crewroom
ENV CREWROOM_DATA=/data CREWROOM_LISTEN=0.0.0.0:7420
VOLUME /data
EXPOSE 7420
ENTRYPOINT ["crewroom"]
