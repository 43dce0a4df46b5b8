# A hub of two nodes, with PostgreSQL and a proxy that gets its own certificate.
#
#   export HUB_HOST=hub.example.com POSTGRES_PASSWORD=LETTERS_AND_DIGITS
#   docker compose up --detach
#   docker compose exec hub tooltrail hub invite NAME

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tooltrail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, tooltrail]
      interval: 2s
      retries: 30

  hub:
    build: { context: .., dockerfile: deploy/Dockerfile }
    restart: unless-stopped
    init: true
    command: [hub, serve, --host, 0.0.0.0, --url, "https://${HUB_HOST:?}"]
    environment:
      TOOLTRAIL_HUB_DATABASE: postgres://tooltrail:${POSTGRES_PASSWORD}@database/tooltrail
    depends_on:
      database: { condition: service_healthy }
    deploy: { replicas: 2 }

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment: [HUB_HOST]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

volumes:
  database:
  certificates:
