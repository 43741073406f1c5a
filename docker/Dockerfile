# The server alone. Build it from the repository's root: docker build -f docker/Dockerfile -t tautline .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
# The packages get a layer of their own, which outlives changes to the source.
COPY dev ./
RUN ./dev setup headless
COPY . .
RUN cmake --preset headless && cmake --build --preset headless --target tautline-server && strip build/bin/tautline-server

FROM ${BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends libprotobuf32 libspdlog1.10 libfmt9 libhwy1 libssl3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin tautline
COPY --from=build /source/build/bin/tautline-server /usr/local/bin/
USER 10001:10001
EXPOSE 7777/tcp 7777/udp
# Loopback would be the container's own, which no published port reaches. The port mapping decides who may join.
ENTRYPOINT ["tautline-server", "serve", "--host", "0.0.0.0"]
