# docker compose -f docker/compose.yaml up --build
name: tautline

services:
  server:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: tautline
    command: ["${TAUTLINE_SCENE:-playground}"]
    environment: [TAUTLINE_PASSWORD]  # Passed on if it is set.
    # Only this machine can join, unless TAUTLINE_PUBLISH is 0.0.0.0. State falls back to TCP without the UDP port.
    ports:
      - "${TAUTLINE_PUBLISH:-127.0.0.1}:7777:7777/tcp"
      - "${TAUTLINE_PUBLISH:-127.0.0.1}:7777:7777/udp"
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
