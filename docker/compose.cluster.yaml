# Three servers of a group and their database, behind a balancer. See docs/groups.md.
#   TAUTLINE_DATABASE_PASSWORD=... docker compose -f docker/compose.cluster.yaml up --build
name: tautline-cluster

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-server: &server
  <<: *locked-down
  build:
    context: ..
    dockerfile: docker/Dockerfile
  # The image's own would also give it a data folder. Each server's name follows as its command.
  entrypoint:
    - tautline-server
    - serve
    - "${TAUTLINE_SCENE:-playground}"
    - --host=0.0.0.0
    - --database=postgresql://tautline@database/tautline
    - "--web-origin=${TAUTLINE_URL:-http://localhost:8080}"
    - "--web-published-on=${TAUTLINE_PUBLISH:-127.0.0.1}"
    - --max-handshakes-per-address=2048  # Every client has the balancer's.
    - --advertise
  environment:
    PGPASSWORD: "${TAUTLINE_DATABASE_PASSWORD:?choose a password for the database}"
    TAUTLINE_PASSWORD:  # These are passed on if they are set.
    TAUTLINE_HOST_TOKEN:
  tmpfs: [/tmp]
  depends_on:
    database: {condition: service_healthy}

services:
  database:
    image: postgres:15
    environment:
      POSTGRES_USER: tautline
      POSTGRES_PASSWORD: "${TAUTLINE_DATABASE_PASSWORD:?choose a password for the database}"
    volumes: ["rooms:/var/lib/postgresql/data"]
    healthcheck:
      # By TCP, since the server that sets it up answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tautline]
      interval: 2s
      retries: 30
    restart: unless-stopped

  server-1: {<<: *server, command: [server-1]}
  server-2: {<<: *server, command: [server-2]}
  server-3: {<<: *server, command: [server-3]}

  balancer:
    <<: *locked-down
    image: haproxy:2.6
    environment: {
      LISTEN: ":7777", WEB_LISTEN: ":8080",
      HOST_1: server-1, PORT_1: 7777, WEB_PORT_1: 8080,
      HOST_2: server-2, PORT_2: 7777, WEB_PORT_2: 8080,
      HOST_3: server-3, PORT_3: 7777, WEB_PORT_3: 8080,
    }
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    # Only this machine can join, unless TAUTLINE_PUBLISH is 0.0.0.0. State travels by TCP.
    ports:
      - "${TAUTLINE_PUBLISH:-127.0.0.1}:7777:7777"
      - "${TAUTLINE_PUBLISH:-127.0.0.1}:8080:8080"
    depends_on: [server-1, server-2, server-3]

volumes:
  rooms:
