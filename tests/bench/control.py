"""Prints a table of the longest that a host's `tautline` takes, in ms, while a player overloads a stored room."""

import contextlib
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import tautline

from acceptance.scene import Json
from bench.markdown import print_head, print_row
from bench.served import parser_for, ropes, serve

Load = tuple[tautline.Batch, int]  # And how many times it is sent at once.

LOADS: dict[str, Load] = {
    "a rope of overlapping beads": (ropes(1, 0.5), 1),
    "two ropes of giant beads": (ropes(2, 20), 1),
    "as many as `max_parts` allows": (ropes(12, 20), 1),
    "50 oversized batches": (ropes(99, 0.5), 50),
}


VERBS = {
    "pause": ["pause"],
    "freeze": ["freeze"],
    "kick": ["kick", "Player"],
    "reset": ["reset"],
    "rewind": ["rewind"],
    "load": ["load", "cradle"],
    "close": ["close", "lab"],
}


def send(server: tautline.Server, batch: tautline.Batch) -> None:
    """It leaves at once, or decoding the world would slow this process."""
    with contextlib.suppress(tautline.TautlineError), server.join(room="lab", name="Player", key="player") as player:
        player.apply(batch)


def wait_for(verb: str, build: Path, load: Load, seconds: float) -> float:
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(serve(build, stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(server.process.kill)
        host = server.join("host")
        host.create_room("lab")
        client = [str(build / "bin/tautline"), "--server", server.address, "--room", "lab"]
        watch = [client[0], "watch", *client[1:], "--name", "Player", "--role", "player", "--fps", "1"]
        quiet: Json = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        stack.callback(stack.enter_context(subprocess.Popen(watch, env={"TAUTLINE_KEY": "player"}, **quiet)).kill)
        while not (lab := next(room for room in host.rooms() if room.name == "lab")).running:
            time.sleep(0.01)
        for _ in range(load[1]):
            threading.Thread(target=send, args=(server, load[0]), daemon=True).start()
        time.sleep(seconds)

        reached = next(room.tick for room in host.rooms() if room.name == "lab")
        words = VERBS.get(verb, []) + ([str((lab.tick + 2 * reached) // 3)] if verb == "rewind" else [])
        start = time.monotonic()
        if words:
            command = [client[0], *words, *client[1:]]
            subprocess.run(command, env={"TAUTLINE_HOST_TOKEN": server.host_token}, check=True, **quiet)
        else:
            server.process.terminate()
            server.process.wait()
        return time.monotonic() - start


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
