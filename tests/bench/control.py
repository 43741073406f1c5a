"""Prints a Markdown table of the longest that a host waits, in ms, while a player overloads a stored room."""

import contextlib
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import tautline

from bench.markdown import print_head, print_row
from bench.served import parser_for, ropes, serve

Load = tuple[tautline.Batch, int]  # And how many times it is sent at once.

LOADS: dict[str, Load] = {
    "a rope of overlapping beads": (ropes(1, 0.5), 1),
    "two ropes of giant beads": (ropes(2, 20), 1),
    "as many as `max_parts` allows": (ropes(12, 20), 1),
    "50 oversized batches": (ropes(99, 0.5), 50),
}


def rewind(host: tautline.Client) -> object:
    tick = next(room.tick for room in host.rooms() if room.name == "lab")
    return host.rewind(tick * 2 // 3)


VERBS: dict[str, Callable[[tautline.Client], object]] = {
    "pause": lambda host: host.pause(),
    "freeze": lambda host: host.set_rules({"frozen": True}),
    "kick": lambda host: host.kick("Player"),
    "reset": lambda host: host.reset(),
    "rewind": rewind,
    "load": lambda host: host.load("cradle"),
    "close": lambda host: host.close_room("lab"),
}


@contextlib.contextmanager
def overloaded(build: Path, load: Load, seconds: float) -> Iterator[tuple[tautline.Server, tautline.Client]]:
    def send() -> None:
        with contextlib.suppress(tautline.TautlineError):
            player.apply(load[0])

    with tempfile.TemporaryDirectory() as data, serve(build, data) as server:
        with server.join("host") as creator:
            creator.create_room("lab")
        host, player = server.join("host", room="lab"), server.join(room="lab", name="Player")
        for _ in range(load[1]):
            threading.Thread(target=send, daemon=True).start()
        time.sleep(seconds)
        yield server, host


def wait_for(verb: str, build: Path, load: Load, seconds: float) -> float:
    with overloaded(build, load, seconds) as (server, host):
        start = time.monotonic()
        if verb in VERBS:
            VERBS[verb](host)
        else:
            server.process.terminate()
            server.process.wait()
        waited = time.monotonic() - start
        server.process.kill()
        return waited


def main() -> None:
    parser = parser_for("control", __doc__)
    parser.add_argument("--after", type=float, nargs="+", default=[0.05, 0.3, 0.7, 2], help="seconds into the load")
    args = parser.parse_args()
    verbs = [*VERBS, "SIGTERM"]
    print_head("The player adds", *verbs)
    for name, load in LOADS.items():
        waits = [max(wait_for(verb, args.build, load, seconds) for seconds in args.after) for verb in verbs]
        print_row(name, *(f"{1000 * wait:.0f}" for wait in waits))


if __name__ == "__main__":
    main()
