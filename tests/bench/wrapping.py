"""Prints the CPU time of a tick of pendulums that wrap on pegs, beside that of plain ones."""

import argparse
import math
from pathlib import Path
from random import Random

from acceptance.engine import Engine
from acceptance.mechanics import hanging
from acceptance.scene import Scene
from bench import engines
from bench.markdown import print_head, print_row
from bench.speed import milliseconds_per_tick

SPACING = 3  # m, which keeps each pendulum clear of the others
PEG_RADIUS = 0.05  # m


def pendulums(count: int, pegs: bool) -> Scene:
    """With pegs, each string catches on its own and leaves it once in every swing."""
    scene, rng, side = Scene(), Random(1), math.isqrt(count)
    for i in range(count):
        pivot = SPACING * complex(i % side, i // side)
        ends = scene.anchor(pivot), scene.body(pivot + hanging(1, -rng.uniform(0.5, 0.8)), radius=0.03)
        scene.string(*ends, 1, wraps=pegs)
        if pegs:
            scene.body(pivot + complex(PEG_RADIUS, -0.4), radius=PEG_RADIUS, fixed=True)
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench wrapping", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--pendulums", type=int, default=1000)
    parser.add_argument("--ticks", type=int, default=1200)
    parser.add_argument("--runs", type=int, default=3, help="the best counts")
    args = parser.parse_args()
    if args.pendulums < 1 or args.ticks < 2 or args.runs < 1:
        parser.error("it takes at least 1 pendulum, 2 ticks and 1 run")

    engine = Engine(str(engines.tautline(args.build)), timeout=900)
    plain, wrapping = milliseconds_per_tick(
        [(engine, pendulums(args.pendulums, pegs)) for pegs in (False, True)], args.ticks, args.runs
    )
    print_head("Pendulums", "Plain, ms a tick", "On pegs, ms a tick", "Ratio")
    print_row(f"{args.pendulums:,}", f"{plain:.3g}", f"{wrapping:.3g}", f"{wrapping / plain:.1f}" if plain > 0 else "")


if __name__ == "__main__":
    main()
