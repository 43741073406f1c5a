#!/usr/bin/env bash
# Installs the Python package as a user would, from a wheel and from a git URL of HEAD, and runs the README's test away
# from the checkout. That needs no network. With micromamba it also runs the tests on conda-forge's current protobuf.
set -euo pipefail

if [[ $# -ne 1 || ! -x $1 ]]; then
    echo "usage: $0 SERVER_PROGRAM" >&2
    exit 2
fi
TAUTLINE_SERVER_PROGRAM=$(realpath "$1")
export TAUTLINE_SERVER_PROGRAM PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
unset PYTHONPATH
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

offline=(--quiet --no-index --no-build-isolation --no-cache-dir)

# Takes the interpreter to install into, and what to install.
install_and_test() {
    "$1" -m pip install "${offline[@]}" "$2"
    "$1" -c 'import importlib.resources as r; assert (r.files("tautline") / "py.typed").is_file()'
    "$1" -c 'import importlib.resources as r; assert (r.files("tautline") / "gym" / "crane.json").is_file()'
    "$1" -m pytest -q -p no:cacheprovider test_bot.py
}

in_fresh_venv() {
    /usr/bin/python3 -m venv --clear --system-site-packages --without-pip venv
    install_and_test venv/bin/python "$1"
}

awk '/^```python/ { inside = 1; next } inside && /^```/ { exit } inside' "$root/client/python/README.md" >test_bot.py

echo "Python: from a wheel"
cp -r "$root/client/python" source # Building leaves files beside the source.
/usr/bin/python3 -m pip wheel "${offline[@]}" --no-deps --wheel-dir wheels ./source
wheels=(wheels/tautline-*.whl)
in_fresh_venv "${wheels[0]}"

echo "Python: from a git URL"
in_fresh_venv "git+file://$root@$(git -C "$root" rev-parse HEAD)#subdirectory=client/python"

if ! command -v micromamba >/dev/null; then
    echo "Python: the current protobuf is not checked, since micromamba is not on PATH"
    exit 0
fi
micromamba create -q -y -p "$work/current" --override-channels -c conda-forge python protobuf pytest pip
current/bin/python -c 'import sys, google.protobuf as p; print("Python:", sys.version, "protobuf", p.__version__)'
install_and_test current/bin/python "${wheels[0]}"
current/bin/python -m pytest "$root/tests/python"
