# The site on PostgreSQL and Redis, for a proxy on the host to put in front. See docs/deployment.md.
name: tienlen

x-site: &site
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://tienlen:${POSTGRES_PASSWORD}@postgres/tienlen
    REDIS_URL: redis://redis:6379/0
    TIENLEN_SECRET_KEY: ${TIENLEN_SECRET_KEY:?put the output of openssl rand -hex 32 in .env}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *site
    command: [web, --host, 0.0.0.0, --web, "2"]
    # Loopback only: the site believes its proxy's headers, so nobody else may reach it.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *site
    command: [worker]
    # Its daily backups are in /data/backups.
    volumes: ["data:/data"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tienlen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put the output of openssl rand -hex 32 in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the server of the first set-up does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tienlen]
      interval: 2s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

volumes:
  data:
  postgres:
