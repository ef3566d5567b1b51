# Set POSTGRES_PASSWORD in the environment, or in a file .env beside this one. There is no default.
name: scorewright

services:
  scorewright:
    build: .
    command: [serve, --host, 0.0.0.0, --workers, "${WORKERS:-2}"]
    environment:
      SCOREWRIGHT_DATABASE_URL: postgresql://scorewright@database/scorewright
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    ports:
      - 127.0.0.1:8000:8000 # plain HTTP, for a proxy on this host that ends TLS
    volumes:
      - data:/data
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    init: true
    stop_grace_period: 30s # requests in flight get 25 s
    restart: unless-stopped
    logging:
      driver: local # which rotates; there is a line for each request
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    command:
      - postgres
      - --log_error_verbosity=terse # or its log can quote an application
      - --wal_init_zero=off # or commits wait while each new WAL file is filled with zeros
    shm_size: 256mb # parallel queries can outgrow the default 64 MB
    environment:
      POSTGRES_USER: scorewright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it sets itself up, the server answers on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, scorewright]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  database:
