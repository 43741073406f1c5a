#!/usr/bin/env bash
# Checks that what was made with each release in releases.txt works with the server and libraries in BUILD_FOLDER.
# Each release is built from git history, and kept in .cache/releases/. Name CHECKS to run only those.
set -euo pipefail

build=$(realpath "${1:?usage: $0 BUILD_FOLDER [stored|command_line|python|group|bots]...}")
checks=("${@:2}")
((${#checks[@]})) || checks=(stored command_line python group bots)
here=$(realpath "$(dirname "$0")")
root=$(realpath "$here/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python=/usr/bin/python3 # The one that sees Debian's pytest and protobuf.
export TAUTLINE_SERVER_PROGRAM=$build/bin/tautline-server
unset PYTHONPATH

# build_release COMMIT, into $release.
build_release() {
    if [[ ! -d $release ]]; then
        if ! git -C "$root" cat-file -e "$1^{commit}" 2>/dev/null; then
            echo "The release's commit $1 is not in this checkout. In a shallow clone, run: git fetch --unshallow" >&2
            exit 2
        fi
        mkdir -p "$release.part"
        git -C "$root" archive "$1" | tar -x -C "$release.part"
        mv "$release.part" "$release"
    fi
    cd "$release"
    cmake --preset headless -DTAUTLINE_WEB=OFF --log-level=WARNING >/dev/null
    cmake --build --preset headless --target tautline-server tautline | tail -n 20
}

check_stored() {
    TAUTLINE_RELEASED_SERVER=$release/build/bin/tautline-server PYTHONPATH=$release/client/python \
        $python -B -m pytest -q -p no:cacheprovider "$here/stored_test.py"
}

scenes_of() { "$1" scenes | tr -s ' ' | sort; }

# The release's tests of the store are left out, since they look into the folder, whose format may change. So is the one
# that allows no scenes but its own; those need only still be there.
check_command_line() {
    local gone
    gone=$(comm -23 <(scenes_of "$release/build/bin/tautline-server") <(scenes_of "$TAUTLINE_SERVER_PROGRAM"))
    if [[ -n $gone ]]; then
        printf 'These built-in scenes are gone, or have another title:\n%s\n' "$gone" >&2
        exit 1
    fi
    cd "$release/tests"
    local test
    for test in cli/*_test.py e2e/*_test.py hosting/*_test.py; do
        echo "$test"
        TAUTLINE_CLIENT_PROGRAM=$release/build/bin/tautline PYTHONPATH=. \
            $python -m pytest -q -k "not test_scenes_lists_the_built_ins" "$test"
    done
}

check_python() { $python -m pytest "$release/tests/python"; }

check_group() {
    cd "$root/tests"
    TAUTLINE_CLIENT_PROGRAM=$release/build/bin/tautline TAUTLINE_RELEASED_PYTHON=$release/client/python \
        PYTHONPATH=$root/client/python $python -B -m release.group_test
}

check_bots() {
    rm -rf "$work/bots"
    cmake --install "$build" --prefix "$work/installed" >/dev/null
    cmake -S "$here/bots" -B "$work/bots" -G Ninja --log-level=WARNING \
        -DRELEASE="$release" -DCMAKE_PREFIX_PATH="$work/installed" >/dev/null
    cmake --build "$work/bots" | tail -n 20
    "$work/bots/tests/bin/bots_test" --gtest_brief=1
}

while read -r -u 3 version commit _; do
    release=$root/.cache/releases/$commit
    echo "Release $version: building it"
    build_release "$commit"
    for check in "${checks[@]}"; do
        echo "Release $version: $check"
        "check_$check"
    done
done 3< <(grep -v '^#' "$here/releases.txt")
