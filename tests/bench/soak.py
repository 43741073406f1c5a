"""Prints a Markdown table of a server's memory while rooms and people come and go."""

import contextlib
import itertools
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

import tautline

from acceptance.scene import Json
from bench.markdown import print_head, print_row
from bench.served import parser_for, resident_mib, ropes, serve

OPEN_ROOMS = 8
SCENES = ["playground", "pendulum", "cradle"]


def dust(bodies: int) -> Json:
    return {"gravity": [0, 0], "bodies": [{"position": [i % 300, i // 300], "radius": 0.1} for i in range(bodies)]}


def visit(server: tautline.Server, build: Path, room: str, chance: random.Random) -> None:
    """A player and a host use the room, and a client that could resume is killed in it."""
    watch = [str(build / "bin/tautline"), "watch", "--server", server.address, "--room", room]
    with subprocess.Popen(watch, stdout=subprocess.PIPE) as watcher:
        assert watcher.stdout is not None
        watcher.stdout.readline()
        watcher.kill()
    with server.join(room=room) as player, server.join("host", room=room) as host:
        with contextlib.suppress(tautline.Refused):
            player.add({"bodies": [{"position": [chance.uniform(-5, 5), 5], "radius": 0.1}]})
            player.say("hello")
            if chance.random() < 0.02:
                player.apply(ropes(1, 0.5))
                host.reset()
        chance.choice([host.reset, host.resume, lambda: host.save("kept"), lambda: host.rewind(host.pause().tick)])()


def main() -> None:
    parser = parser_for("soak", __doc__)
    parser.add_argument("--minutes", type=int, default=10)
    args = parser.parse_args()
    chance, numbers, large = random.Random(1), itertools.count(), dust(20_000)
    print_head("Minute", "Rooms made", "Least memory, MiB", "Most", "Threads")
    with tempfile.TemporaryDirectory() as data, serve(args.build, data, "--log-level", "error") as server:
        host, pid = server.join("host"), server.process.pid
        rooms: list[str] = []
        for minute in range(1, args.minutes + 1):
            end, sizes = time.monotonic() + 60, []
            while time.monotonic() < end:
                number = next(numbers)
                rooms.append(f"room{number}")
                scene = large if number % OPEN_ROOMS == 0 else chance.choice(SCENES)
                host.create_room(rooms[-1], scene, rules={"keep_running": True})
                visit(server, args.build, chance.choice(rooms), chance)
                if len(rooms) > OPEN_ROOMS:
                    host.close_room(rooms.pop(0))
                sizes.append(resident_mib(pid))
                time.sleep(0.1)
            threads = len(os.listdir(f"/proc/{pid}/task"))
            print_row(str(minute), str(number + 1), f"{min(sizes):.0f}", f"{max(sizes):.0f}", str(threads))


if __name__ == "__main__":
    main()
