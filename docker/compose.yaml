# docker compose -f docker/compose.yaml up --build
name: tautline

services:
  server:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: tautline
    # From inside, the server can see neither the machine's address, for the banner's links, nor who can reach it.
    command:
      - "${TAUTLINE_SCENE:-playground}"
      - --web-origin
      - "${TAUTLINE_URL:-http://localhost:8080}"
      - --web-published-on
      - "${TAUTLINE_PUBLISH:-127.0.0.1}"
    environment: [TAUTLINE_PASSWORD, TAUTLINE_HOST_TOKEN]  # Passed on if they are set.
    # Only this machine can join, unless TAUTLINE_PUBLISH is 0.0.0.0. State falls back to TCP without the UDP port.
    ports:
      - "${TAUTLINE_PUBLISH:-127.0.0.1}:7777:7777/tcp"
      - "${TAUTLINE_PUBLISH:-127.0.0.1}:7777:7777/udp"
      - "${TAUTLINE_PUBLISH:-127.0.0.1}:8080:8080/tcp"
    volumes: ["rooms:/data"]
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  rooms:
