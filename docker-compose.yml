# Tranca on a server. Put POSTGRES_PASSWORD (letters and digits) and TRANCA_URL in a file called .env, then:
#   docker compose up -d
#   docker compose run --rm web tranca create_club "My club"
name: tranca

x-tranca: &tranca
  build: .
  image: tranca
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://tranca:${POSTGRES_PASSWORD:?set it in .env}@database/tranca
    CELERY_BROKER_URL: redis://broker/0
    TRANCA_URL: ${TRANCA_URL:-http://localhost:8000}
    TRANCA_WEBHOOK_ALLOW: ${TRANCA_WEBHOOK_ALLOW:-}
  volumes: [data:/data] # Holds the generated secret key.
  depends_on:
    migrate: { condition: service_completed_successfully }
    broker: { condition: service_healthy }

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tranca
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, tranca], interval: 2s, retries: 30 }

  broker:
    image: redis:7
    restart: unless-stopped
    healthcheck: { test: [CMD, redis-cli, ping], interval: 2s, retries: 30 }

  migrate:
    <<: *tranca
    restart: "no"
    command: tranca migrate --no-input
    depends_on:
      database: { condition: service_healthy }

  web:
    <<: *tranca
    command: granian --interface=wsgi --blocking-threads=8 --no-ws --host=0.0.0.0 --port=8000 league.site.wsgi:application
    ports: ["8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s

  worker:
    <<: *tranca
    command: celery --app=league.site.celery worker --queues=celery --concurrency=2

  bots:
    <<: *tranca
    command: celery --app=league.site.celery worker --queues=bots --concurrency=1

  beat:
    <<: *tranca
    command: celery --app=league.site.celery beat

volumes:
  data:
  database:
