# Two workers on one libSQL server, with one tokens file. See docs/operations.md.
name: memweir-libsql

x-memweir: &memweir
  build: ..
  environment:
    MEMWEIR_DATABASES: '{"default": "libsql+http://libsql:8080"}'
  networks: [default, database]
  read_only: true
  tmpfs: ["/tmp:uid=65532,gid=65532,mode=0700"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker: &worker
  <<: *memweir
  volumes: ["tokens:/data:ro"]
  depends_on:
    init:
      condition: service_completed_successfully
  restart: unless-stopped
  stop_grace_period: 130s # requests in progress get two minutes

services:
  # It asks for no token, so it has no published port and a network of its own.
  libsql:
    image: ${LIBSQL_IMAGE:?name the libsql-server image that Turso publishes}
    networks: [database]
    volumes: ["database:/var/lib/sqld"]
    healthcheck:
      test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/8080"]
      interval: 5s
      retries: 12
    restart: unless-stopped

  init:
    <<: *memweir
    command: ["init", "--first-token"]
    volumes: ["tokens:/data"]
    healthcheck:
      disable: true
    depends_on:
      libsql:
        condition: service_healthy

  worker-1:
    <<: *worker
    ports: ["127.0.0.1:8921:8920"]

  worker-2:
    <<: *worker
    ports: ["127.0.0.1:8922:8920"]

networks:
  database:
    internal: true

volumes:
  database:
  tokens:
