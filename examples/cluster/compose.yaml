# Three nodes behind Caddy. See docs/cluster.md.
services:
  crewroom:
    build:
      context: ../..
      args: { FEATURES: cluster }
    deploy: { replicas: 3 }
    restart: unless-stopped
    environment:
      CREWROOM_DATABASE_URL: postgres://crewroom:${POSTGRES_PASSWORD:?}@postgres/crewroom
      CREWROOM_NATS_URL: nats://nats:4222
      CREWROOM_PUBLIC_URL: http://localhost:7420
    volumes: [./secret.key:/data/secret.key:ro]
    depends_on:
      postgres: { condition: service_healthy }
      nats: { condition: service_started }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: crewroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U crewroom
      interval: 2s
      retries: 30

  nats:
    image: nats:2
    restart: unless-stopped

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["127.0.0.1:7420:7420"]
    configs: [{ source: caddy, target: /etc/caddy/Caddyfile }]

configs:
  caddy:
    content: |
      :7420 {
        reverse_proxy {
          dynamic a crewroom 7420 {
            refresh 5s
          }
          lb_try_duration 5s
          fail_duration 5s
          unhealthy_status 503
        }
      }

volumes:
  postgres:
