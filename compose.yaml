# Shirube with a PostgreSQL of its own. docs/installing.md says how to make the four secrets.
name: shirube

x-environment: &environment
  DATABASE_URL: postgres://shirube_app:${SHIRUBE_APP_PASSWORD:?see docs/installing.md}@postgres/shirube
  SHIRUBE_SECRET_KEY: ${SHIRUBE_SECRET_KEY:?see docs/installing.md}
  SHIRUBE_DATA_KEY: ${SHIRUBE_DATA_KEY:?see docs/installing.md}
  SHIRUBE_LEDGER_PATH: /ledger/erasures.jsonl
  # No pooler stands between Shirube and this database.
  SHIRUBE_PREPARED_STATEMENTS: "true"
  # These are passed on if they are set. Add any other from docs/settings.md in the same way.
  OPENAI_API_KEY:
  OPENAI_BASE_URL:
  REDIS_URL:
  SHIRUBE_ALLOWED_HOSTS:
  SHIRUBE_CHAT_MODEL:
  SHIRUBE_CHAT_OPTIONS:
  SHIRUBE_LOG_LEVEL:
  SHIRUBE_METRICS_TOKEN:
  SHIRUBE_OIDC_CLIENT_ID:
  SHIRUBE_OIDC_CLIENT_SECRET:
  SHIRUBE_OIDC_ISSUER:
  SHIRUBE_OIDC_LABEL:
  SHIRUBE_PUBLIC_URL:
  SHIRUBE_TRUSTED_PROXIES:
  SHIRUBE_WEB_PROCESSES:
  SHIRUBE_WEB_THREADS:

x-shirube: &shirube
  build: .
  environment: *environment
  volumes:
    - ledger:/ledger
    - models:/models
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *shirube
  restart: unless-stopped
  depends_on:
    setup:
      condition: service_completed_successfully

services:
  postgres:
    image: pgvector/pgvector:pg18
    # As for the embedded database: the text of an error or a statement can quote what was stored.
    command: [postgres, -c, log_min_messages=log, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_DB: shirube
      POSTGRES_PASSWORD: ${SHIRUBE_ADMIN_PASSWORD:?see docs/installing.md}
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the image's first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=postgres]
      interval: 3s
      retries: 40

  # Prepares or upgrades the database, fetches the models, and exits. Only this service has the administrator's role.
  setup:
    <<: *shirube
    command: [setup]
    environment:
      <<: *environment
      SHIRUBE_ADMIN_DATABASE_URL: postgres://postgres:${SHIRUBE_ADMIN_PASSWORD:?see docs/installing.md}@postgres/shirube
    volumes:
      - ledger:/ledger
      - models:/models
      # A restore saves the data that it replaces here, which must outlast `docker compose run --rm`.
      - setup-data:/data
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      disable: true

  web:
    <<: *service
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:${SHIRUBE_PORT:-8000}:8000

  # It has no port to probe. The web server's /readyz fails while a worker is silent.
  worker:
    <<: *service
    command: [worker]
    healthcheck:
      disable: true

  # Losing what it holds loses no work, so it keeps nothing on disk.
  redis:
    image: redis:7-alpine
    profiles: [redis]
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped

volumes:
  postgres:
  ledger:
  models:
  setup-data:
