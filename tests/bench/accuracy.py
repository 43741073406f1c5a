"""Prints a Markdown table of Tautline's errors beside those of other engines."""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random

import acceptance.cases
from acceptance.crowds import gas_scene
from acceptance.engine import Engine, RunFailed
from acceptance.figure import Figure, measure
from bench import engines
from bench.markdown import print_head, print_row, two_digits

PEER_STEPS = (1, 8)  # in a tick: as the engine is usually run, and with eight times the work


@dataclass(frozen=True)
class Trial:
    case: str
    scene: str
    errors: dict[str, str]  # the name of a figure -> how the table describes it
    continuous: bool = False  # whether the peers need continuous collision
    peers_can_express: bool = True


def weightless_gas(engine: Engine, rng: Random) -> list[Figure]:
    """The first half of `elastic_gas`. Box2D takes minutes over the second, which has gravity."""
    scene = gas_scene(rng, 20, gravity=0, speed=3)
    frames = engine.run(scene, 3600, every=60)
    return [Figure("energy drift", scene.energy_drift(frames) / scene.energy(frames[0]), 1e-6)]


CASES = {**acceptance.cases.CASES, "weightless_gas": weightless_gas}

TRIALS = [
    Trial("oblique_impacts", "Oblique impacts", {"position error m": "position, m"}),
    Trial("bullets", "Impacts at 100 to 600 m/s", {"position error m": "position, m"}, continuous=True),
    Trial("slow_cushion", "A rebound at about 1 cm/s", {"velocity error m/s": "velocity, m/s"}),
    Trial("bouncing", "An elastic ball, 1 min", {"elastic height error": "height"}),
    Trial("forces", "Gravity, force and drag, 2 s", {"position error m": "position, m"}),
    Trial("friction", "A puck sliding to a stop", {"stopping distance error": "distance"}),
    Trial("wall_joints", "Sliding over wall joints", {"velocity change m/s": "velocity, m/s"}),
    Trial("weightless_gas", "Gas of 400 discs, 1 min", {"energy drift": "energy"}),
    Trial("pile", "Pile of 1,000 discs", {"overlap at rest": "overlap, in radii"}),
    Trial("heavy_on_light", "100 kg dropped on 1 kg", {"deepest sinking m": "sinking, m"}),
    Trial("dead_snap", "A string snaps taut", {"swing height error m": "height of the swing, m"}),
    Trial("slack_at_the_top", "A string goes slack", {"path error m": "position, m"}),
    Trial("pendulum", "Pendulum, 10 min", {"energy drift": "energy", "period error": "period"}),
    Trial("bola", "Bola, 1 min", {"spin lost": "spin"}),
    Trial("newtons_cradle", "Newton's cradle, 30 s", {"middle ball's travel m": "middle ball's travel, m"}),
    Trial("wrecking_ball", "100 kg on 0.1 kg links, 20 s", {"stretch": "stretch", "energy drift": "energy"}),
    Trial("net", "Net of 225 knots", {"stretch": "stretch"}),
    Trial("pulley", "Atwood's machine", {"fall error": "fall"}),
    Trial("string_snaps", "Elastic strings snap taut", {"position error m": "position, m"}, peers_can_express=False),
    Trial("double_pendulum", "Elastic double pendulum, 1 min", {"energy drift": "energy"}, peers_can_express=False),
    Trial("cloth", "A ball slowed by a cloth", {"run error m": "distance, m"}, peers_can_express=False),
]


def errors_of(trial: Trial, engine: Engine, seed: int) -> list[str]:
    """One for each of the trial's rows. If a case gives several figures of one name, the worst counts."""
    try:
        figures = measure(CASES[trial.case], engine, seed)
    except RunFailed as error:
        print(f"{engine.program} failed on {trial.case}: {error}", file=sys.stderr)
        return ["failed"] * len(trial.errors)
    return [two_digits(max(f.value for f in figures if f.what == name)) for name in trial.errors]


def peer_errors_of(trial: Trial, program: Path, seed: int) -> list[str]:
    if not trial.peers_can_express:
        return ["n/a"] * len(trial.errors)
    runs = []
    for steps in PEER_STEPS:
        settings = {"PEER_STEPS": str(steps), "PEER_SLEEP": "0", "PEER_CONTINUOUS": str(int(trial.continuous))}
        runs.append(errors_of(trial, Engine(str(program), timeout=900, settings=settings), seed))
    return [" / ".join(row) for row in zip(*runs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench accuracy", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--seed", type=int, default=1, help="draws the scenes' numbers")
    parser.add_argument("--only", nargs="+", metavar="CASE", choices=[trial.case for trial in TRIALS])
    args = parser.parse_args()
    peers = engines.peers(args.build)
    print_head("Scene", "Error in", "Tautline", *peers)
    for trial in TRIALS:
        if args.only and trial.case not in args.only:
            continue
        columns = [errors_of(trial, Engine(str(engines.tautline(args.build))), args.seed)]
        columns += [peer_errors_of(trial, program, args.seed) for program in peers.values()]
        for row in zip(trial.errors.values(), *columns, strict=True):
            print_row(trial.scene, *row)
    print(
        f"\nErrors without a unit are relative. The other engines are shown at {PEER_STEPS[0]} / {PEER_STEPS[1]} steps"
        " a tick, and n/a marks what they cannot express: a string's restitution, or deceleration."
    )


if __name__ == "__main__":
    main()
