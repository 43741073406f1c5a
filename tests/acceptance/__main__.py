"""Runs the cases, and prints each figure beside its limit."""

import argparse
import sys

from acceptance.cases import CASES, TOPICS
from acceptance.engine import Engine, RunFailed
from acceptance.figure import Case, measure


def passes(case: Case, engine: Engine, seed: int) -> bool:
    try:
        figures = measure(case, engine, seed)
        holds, report = all(figure.holds for figure in figures), "; ".join(map(str, figures))
    except RunFailed as error:
        holds, report = False, str(error)
    print(f"{'ok  ' if holds else 'FAIL'} seed {seed:<3} {case.__name__:20} {report}", flush=True)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m acceptance", description=__doc__)
    parser.add_argument("server", help="path of tautline-server")
    parser.add_argument(
        "--seed", type=int, nargs="+", default=[1], help="draws the scenes' numbers; every seed must pass"
    )
    parser.add_argument("--only", nargs="+", metavar="TOPIC_OR_CASE", choices=[*TOPICS, *CASES], default=list(TOPICS))
    args = parser.parse_args()
    chosen = [case for name in args.only for case in TOPICS.get(name) or [CASES[name]]]
    engine = Engine(args.server)
    runs = [(case, seed) for seed in args.seed for case in chosen]
    failed = [f"{case.__name__} (seed {seed})" for case, seed in runs if not passes(case, engine, seed)]
    print(f"{len(runs) - len(failed)} passed, {len(failed)} failed" + (f": {', '.join(failed)}" if failed else ""))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
