"""Prints a Markdown table of the CPU time that a tick of three large scenes takes, beside other engines."""

import argparse
import math
import sys
from cmath import rect
from collections.abc import Callable
from pathlib import Path
from random import Random

from acceptance.crowds import gas_scene, pile_scene
from acceptance.engine import Engine, RunFailed
from acceptance.scene import Frame, Scene, escaped
from bench import engines
from bench.markdown import print_head, print_row, two_digits


def gas(rng: Random, bodies: int) -> Scene:
    """Weightless elastic discs that cover a fifth of their box."""
    return gas_scene(rng, math.isqrt(bodies), gravity=0, speed=3)


def pile(rng: Random, bodies: int) -> Scene:
    """A bank of discs 40 deep that slumps sideways and keeps moving, so that sleeping does not decide the time."""
    return pile_scene(rng, bodies // 40, 40, spare_width=30, mu=0.1)


def ropes(rng: Random, bodies: int) -> Scene:
    """A curtain of beaded ropes, each with a weight, that swing into their neighbours."""
    scene = Scene()
    for rope in range(bodies // 20):
        previous, out, kick = scene.anchor(rope), -1j * rect(0.25, 0.6), rng.uniform(-0.1, 0.1)
        for i in range(1, 20):
            bead = scene.body(rope + i * out, 4j * out * kick * i, mass=10 if i == 19 else 1, restitution=0.3)
            scene.string(previous, bead, 0.25)
            previous = bead
    return scene


SCENES: dict[str, Callable[[Random, int], Scene]] = {"gas": gas, "pile": pile, "ropes": ropes}


def quality(name: str, scene: Scene, frames: list[Frame]) -> str:
    if name == "ropes":
        return f"stretch {two_digits(max(0, *map(scene.stretch, frames)))}"
    lost = f"{escaped(frames[-1], *scene.walls[1]['b'])} escaped"
    if name == "gas":
        return f"energy drift {two_digits(scene.energy_drift(frames) / scene.energy(frames[0]))}, {lost}"
    return f"overlap {two_digits(max(map(scene.overlap, frames[len(frames) // 2 :])))}, {lost}"


def milliseconds_per_tick(cases: list[tuple[Engine, Scene]], ticks: int, runs: int) -> list[float]:
    """Of CPU, in each case's best run, less a run of one tick, which takes out loading and printing.

    The cases take turns, so that a slow spell of the machine does not fall on one alone.
    """

    def cpu_seconds(engine: Engine, scene: Scene, length: int) -> float:
        engine.output(scene, length, every=length)
        return engine.cpu_seconds

    def best(length: int) -> list[float]:
        rounds = [[cpu_seconds(engine, scene, length) for engine, scene in cases] for _ in range(runs)]
        return [min(seconds) for seconds in zip(*rounds, strict=True)]

    return [(whole - loading) * 1000 / (ticks - 1) for whole, loading in zip(best(ticks), best(1), strict=True)]


def compare(name: str, scene: Scene, programs: dict[str, Path], ticks: int, runs: int) -> bool:
    """Prints a row for each program, and says whether all of them ran."""
    engines_by_title = {title: Engine(str(program), timeout=900) for title, program in programs.items()}
    reached: dict[str, str] = {}
    for title, engine in engines_by_title.items():
        try:
            reached[title] = quality(name, scene, engine.run(scene, ticks, every=math.ceil(ticks / 15)))
        except RunFailed as error:
            print(f"{programs[title]} failed on {name}: {error}", file=sys.stderr)
            print_row(name, title, "failed", "", "")
    cases = [(engines_by_title[title], scene) for title in reached]
    times = dict(zip(reached, milliseconds_per_tick(cases, ticks, runs), strict=True))
    ours = times.get("Tautline", 0)
    for title, time in times.items():
        print_row(name, title, f"{time:.3g}", f"{time / ours:.1f}" if ours > 0 else "", reached[title])
    return len(times) == len(programs)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench speed", description=__doc__)
    short_names = {title: title.split()[0].lower() for title in engines.peers(Path())}
    peer_names = list(short_names.values())
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--only", nargs="+", choices=list(SCENES), default=list(SCENES))
    parser.add_argument("--peers", nargs="*", choices=peer_names, default=peer_names, help="default: all")
    parser.add_argument(
        "--also", nargs="+", default=[], metavar="[TITLE=]PROGRAM", help="other programs that speak `simulate`"
    )
    parser.add_argument("--bodies", type=int, default=10_000)
    parser.add_argument("--ticks", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3, help="the best counts")
    args = parser.parse_args()
    if args.bodies < 40 or args.ticks < 2 or args.runs < 1:
        parser.error("it takes at least 40 bodies, 2 ticks and 1 run")

    programs = {"Tautline": engines.tautline(args.build)}
    programs |= {title: path for title, path in engines.peers(args.build).items() if short_names[title] in args.peers}
    for other in args.also:
        title, _, path = other.rpartition("=")
        programs[title or path] = Path(path).absolute()
    print_head("Scene", "Engine", "ms a tick", "Times Tautline's", "Quality")
    ran = [compare(name, SCENES[name](Random(1), args.bodies), programs, args.ticks, args.runs) for name in args.only]
    sys.exit(0 if all(ran) else 1)


if __name__ == "__main__":
    main()
