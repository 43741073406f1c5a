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
from bench.engines import BOX2D, CHIPMUNK, RAPIER
from bench.markdown import print_head, print_row, two_digits

PEER_STEPS = (1, 8)  # in a tick: as the engine is usually run, and with eight times the work


@dataclass(frozen=True)
class Trial:
    case: str
    scene: str
    errors: dict[str, str]  # the name of a figure -> how the table describes it
    continuous: bool = False  # whether the peers need continuous collision
    peers: tuple[str, ...] = (BOX2D, CHIPMUNK, RAPIER)  # those that can express the scene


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
    Trial("pulley", "A beaded rope over a peg", {"fall error": "fall"}),
    Trial("damped_spring", "A damped spring, 10 s", {"position error m": "position, m"}),
    Trial("stiff_spring", "A spring of 50 Hz, 10 s", {"energy drift": "energy"}),
    Trial("beats", "Coupled springs, 10 s", {"position error m": "position, m"}),
    Trial("swinging_spring", "A swinging spring, 1 min", {"error in the swing's share": "the swing's energy"}),
    Trial("resonance", "Resonance", {"steady error": "steady motion"}),
    Trial("piston", "A driven disc strikes a ball", {"ball's error": "the ball's travel"}),
    Trial(
        "rod_pendulum",
        "A rod from near the top, 1 min",
        {"energy drift": "energy", "period error": "period"},
        peers=(BOX2D, CHIPMUNK),
    ),
    Trial("winch", "A whirling bob is wound in", {"speed error": "speed"}, peers=(BOX2D, CHIPMUNK)),
    Trial("atwood", "Atwood's machine, 1 s", {"position error m": "position, m"}, peers=(BOX2D,)),
    Trial("swinging_atwood", "Swinging Atwood's machine, 10 s", {"energy drift": "energy"}, peers=(BOX2D,)),
    Trial("through_a_hole", "A puck pulled through a hole, 10 s", {"position error m": "position, m"}, peers=(BOX2D,)),
    Trial("string_snaps", "Elastic strings snap taut", {"position error m": "position, m"}, peers=()),
    Trial("double_pendulum", "Elastic double pendulum, 1 min", {"energy drift": "energy"}, peers=()),
    Trial("cloth", "A ball slowed by a cloth", {"run error m": "distance, m"}, peers=()),
    Trial("movable_pulley", "A movable pulley, 1 s", {"position error m": "position, m"}, peers=()),
    Trial("galileos_peg", "Galileo's peg, 1 min", {"energy drift": "energy"}, peers=()),
    Trial("tetherball", "Tetherball, 10 s", {"position error m": "position, m"}, peers=()),
    Trial("trampoline", "A ball bounces on a string", {"position error m": "position, m"}, peers=()),
    Trial("half_pipe", "A half-pipe, 1 min", {"energy drift": "energy"}, peers=()),
    Trial("rough_ring", "Sliding inside a rough ring", {"speed error": "speed"}, peers=()),
]


def errors_of(trial: Trial, engine: Engine, seed: int) -> list[str]:
    """One for each of the trial's rows. If a case gives several figures of one name, the worst counts."""
    try:
        figures = measure(CASES[trial.case], engine, seed)
    except RunFailed as error:
        print(f"{engine.program} failed on {trial.case}: {error}", file=sys.stderr)
        return ["failed"] * len(trial.errors)
    return [two_digits(max(f.value for f in figures if f.what == name)) for name in trial.errors]


def peer_errors_of(trial: Trial, peer: str, program: Path, seed: int) -> list[str]:
    if peer not in trial.peers:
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
        columns += [peer_errors_of(trial, peer, program, args.seed) for peer, program in peers.items()]
        for row in zip(trial.errors.values(), *columns, strict=True):
            print_row(trial.scene, *row)
    print(
        f"\nErrors without a unit are relative. The other engines are shown at {PEER_STEPS[0]} / {PEER_STEPS[1]} steps"
        " a tick, and n/a marks what they cannot express."
    )


if __name__ == "__main__":
    main()
