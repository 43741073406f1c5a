"""Writes all that follows from the .proto files. It is kept in git, so that building needs none of this."""

import argparse
from pathlib import Path

from . import clients, cpp, manual, schema
from .description import read

ROOT = Path(__file__).resolve().parents[2]


def outputs() -> dict[str, bytes]:
    description = read(ROOT / "proto")
    texts = {
        "common/generated/keys.hpp": cpp.keys(description),
        "common/generated/traits_wire.hpp": cpp.part_wire(description),
        "common/generated/verbs.hpp": cpp.commands(description),
        "common/include/tautline/generated/part_infos.hpp": cpp.part_infos(description),
        "server/testing/include/tautline/testing/generated/specs.hpp": cpp.specs(description),
        "server/scene/scene.schema.json": schema.schema(description),
        "client/python/tautline/_generated.py": clients.python(description),
        "client/js/src/generated.ts": clients.typescript(description),
    }
    for page in ("docs/scene-format.md", "docs/protocol.md"):
        texts[page] = manual.fill_in((ROOT / page).read_text(encoding="utf-8"), description)
    files = {name: text.encode() for name, text in texts.items()}
    return files | {"client/python/tautline/protocol.binpb": clients.python_protocol(description)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if anything is out of date")
    check = parser.parse_args().check
    for name, content in outputs().items():
        path = ROOT / name
        if path.exists() and path.read_bytes() == content:
            continue
        if check:
            raise SystemExit(f"{name} does not match the .proto files; run ./dev generate")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        print(f"wrote {name}")


main()
