"""What the benchmarks of hosting share."""

import argparse
import os
from pathlib import Path

import tautline

from acceptance.scene import Json
from bench import engines


def parser_for(part: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"./dev bench {part}", description=description)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    return parser


def serve(build: Path, data: str | None, *flags: str) -> tautline.Server:
    return tautline.launch(clock="realtime", data=data, flags=flags, program=engines.tautline(build))


def ropes(count: int, bead_radius: float) -> tautline.Batch:
    """Each has 10,000 beads, across the playground."""
    rope: Json = {"a": [-7, 5], "b": [7, 5], "beads": 10_000, "bead_radius": bead_radius}
    batch = tautline.Batch()
    for _ in range(count):
        batch.add({"ropes": [rope]})
    return batch


def resident_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
