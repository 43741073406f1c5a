#!/usr/bin/env bash
# Packs the JavaScript package from a fresh copy of its source and installs it away from the checkout. There it runs the
# README's script, checks that script's types, bundles it for browsers, and starts the example. It needs npm's registry.
set -euo pipefail

if [[ $# -ne 1 || ! -x $1 ]]; then
    echo "usage: $0 SERVER_PROGRAM" >&2
    exit 2
fi
TAUTLINE_SERVER_PROGRAM=$(realpath "$1")
export TAUTLINE_SERVER_PROGRAM npm_config_audit=false npm_config_fund=false npm_config_loglevel=error
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap '[[ -z ${started:-} ]] || kill "$started"; rm -rf "$work"' EXIT
mkdir "$work/source" "$work/game"

echo "npm: packing"
git -C "$root" ls-files -z client/js proto | tar -C "$root" --null -T - -c | tar -C "$work/source" -x
(cd "$work/source/client/js" && npm ci && npm pack --pack-destination "$work") >/dev/null
cd "$work/game"
echo '{"private": true}' >package.json
npm install "$work"/tautline-*.tgz >/dev/null
cp -r "$work/source/client/js/examples/air-hockey" .
rm -r "$work/source"

# Starts a server in the background, and sets `address` from its banner.
start() {
    local banner
    exec {banner}< <(exec "$@" --port 0)
    started=$!
    address=$(sed -nE '/Play:/ { s/.*Play: +//p; q }' <&"$banner")
    [[ -n $address ]]
}

echo "npm: the README's script in Node $(node --version)"
start "$TAUTLINE_SERVER_PROGRAM" serve pendulum
awk '/^```js/ { inside = 1; next } inside && /^```/ { exit } inside' node_modules/tautline/README.md |
    sed "s|http://localhost:8080|$address|" >bot.mjs
timeout 60 node bot.mjs | grep 'bob is at'
kill "$started"

echo "npm: types and bundling"
tools=$root/client/js/node_modules/.bin
cp bot.mjs bot.mts
printf '// @ts-expect-error Or the types are missing.\nvoid client.push("bob", "up");\n' >>bot.mts
"$tools/tsc" --noEmit --strict --target es2022 --module nodenext bot.mts
"$tools/tsc" --noEmit --strict --target es2022 --module es2022 --moduleResolution bundler bot.mts
"$tools/esbuild" air-hockey/page/game.mjs --bundle --format=esm --log-level=error --outfile=bundle.js

echo "npm: the example"
start node air-hockey/start.mjs
timeout 60 node --input-type=module --eval "
  import { connect } from 'tautline';
  const client = await connect('$address');
  await client.waitUntil(() => client.ownerOf('red') === client.me.id);
  client.close();"
