# The server alone. Build it from the repository's root: docker build -f docker/Dockerfile -t tautline .
# For Debian 13, add --build-arg BASE=debian:trixie-slim.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
# The packages get a layer of their own, which outlives changes to the source.
COPY dev ./
RUN ./dev setup headless
COPY . .
RUN cmake --preset headless && cmake --build --preset headless --target tautline-server && strip build/bin/tautline-server
# The names of the libraries' packages differ between Debian's releases, so ask which ones the program needs.
RUN objdump -p build/bin/tautline-server | awk '$1 == "NEEDED" { print "*/" $2 }' | xargs dpkg-query --search >owners \
    && cut -d : -f 1 owners | sort -u >runtime-packages

FROM ${BASE}
COPY --from=build /source/runtime-packages /usr/local/share/tautline/
RUN apt-get update \
    && xargs -a /usr/local/share/tautline/runtime-packages apt-get install -y --no-install-recommends passwd \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin tautline \
    && install -d -o tautline -g tautline /data
COPY --from=build /source/build/bin/tautline-server /usr/local/bin/
USER 10001:10001
VOLUME /data
EXPOSE 7777/tcp 7777/udp 8080/tcp
# Bash can open a socket, so the image needs no HTTP client. The server answers this one path plainly even under TLS.
HEALTHCHECK --interval=15s --timeout=5s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]
# Loopback would be the container's own, which no published port reaches. The port mapping decides who may join.
ENTRYPOINT ["tautline-server", "serve", "--host", "0.0.0.0", "--data", "/data"]
