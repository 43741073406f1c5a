#!/usr/bin/env bash
# Packs BUILD_FOLDER, and uses the archive away from the checkout as a host and as another project would. The project
# then also fetches HEAD by git. Its test is the first of docs/bots.md.
set -euo pipefail

build=$(realpath "${1:?usage: $0 BUILD_FOLDER}")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo "C++: the archive"
cpack --config "$build/CPackConfig.cmake" -B archive >/dev/null
mkdir installed
tar -xf archive/tautline-*.tar.gz -C installed --strip-components 1
ls installed/share/tautline/{scene.schema.json,proto/tautline/v1/session.proto} >/dev/null
if grep -rlF "$root" installed --include '*.cmake'; then
    echo "those files name the checkout" >&2
    exit 1
fi

python3 - <<'END'
import json, subprocess, urllib.request

with subprocess.Popen(["installed/bin/tautline-server", "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as server:
    try:
        ports = json.loads(server.stdout.readline())
        for name, words in {"": b"<title>Tautline", "app.js": b"WebSocket", "site.bin": b"playground"}.items():
            assert words in urllib.request.urlopen(f"http://localhost:{ports['web_port']}/{name}").read(), name
        subprocess.run(["installed/bin/tautline", "push", "ball", "0", "1", "--server", f"localhost:{ports['port']}"], check=True)
    finally:
        server.terminate()
END

cp -r "$root/tests/release/consumer" "$root/client/examples/pump_pendulum.cpp" .
mv pump_pendulum.cpp consumer
awk '/^```cpp/ { inside = 1; next } inside && /^```/ { exit } inside' "$root/docs/bots.md" >consumer/bot_test.cpp

found=(found -DCMAKE_PREFIX_PATH="$work/installed")
fetched=(fetched -DTAUTLINE_GIT_URL="file://$root" -DTAUTLINE_GIT_TAG="$(git -C "$root" rev-parse HEAD)")
client_only=(-DCLIENT_ONLY=ON)
for package in fmt spdlog nlohmann_json hwy SQLite3 SQLiteCpp PostgreSQL zstd wslay CLI11 GTest; do
    client_only+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

# These take the build's folder and its options.
configure() {
    cmake --fresh -S consumer -B "$1" -G Ninja --log-level=WARNING --no-warn-unused-cli \
        -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON "${@:2}"
}

build_client_only() {
    configure "$@" "${client_only[@]}"
    cmake --build "$1" | tail -n 20
    test -x "$1/pump-pendulum"
}

build_and_test() {
    configure "$@"
    if grep -E '^(TAUTLINE_NPM|rapidcheck_DIR|benchmark_DIR)' "$1/CMakeCache.txt"; then
        echo "the project should need none of those" >&2
        exit 1
    fi
    cmake --build "$1" --target bot_test pump-pendulum | tail -n 20
    "$1/bot_test" | tee report.txt
    grep -q 'PASSED  \] 1 test' report.txt
}

# expect_to_miss PACKAGE FOLDER OPTIONS...
expect_to_miss() {
    if configure "${@:2}" >report.txt 2>&1 || ! tr -s ' \n' ' ' <report.txt | grep -q "not found: [A-Za-z0-9_, ]*$1"; then
        cat report.txt
        echo "that should have failed, and named $1" >&2
        exit 1
    fi
}

echo "C++: through find_package"
expect_to_miss spdlog "${found[@]}" "${client_only[@]}" -DCOMPONENTS=testing
expect_to_miss OpenSSL "${found[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_OpenSSL=ON
build_client_only "${found[@]}"
build_and_test "${found[@]}"

echo "C++: through FetchContent"
build_client_only "${fetched[@]}"
build_and_test "${fetched[@]}"
