"""Prints a Markdown table of how a server keeps up with many stored rooms, each with a client, all on loopback."""

import argparse
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from acceptance.engine import RunFailed
from acceptance.scene import Json
from bench import engines
from bench.markdown import print_head, print_row
from bench.network import cpu_percents, started
from bench.served import parser_for, resident_mib

JOIN_LIMIT = 60  # s
SETTLING = 1  # s, for the clients to move to UDP.


class Server:
    """Gives commands to a running server, as its host."""

    def __init__(self, build: Path, port: int) -> None:
        self.program = build / "bin/tautline"
        self.dial = ["--server", f"127.0.0.1:{port}"]

    def ask(self, *words: str) -> Json:
        result = subprocess.run([self.program, *words, *self.dial], capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise RunFailed(result.stderr.strip())
        return json.loads(result.stdout)

    def fill(self, rooms: int, scene: str, stack: ExitStack) -> list[int]:
        """Returns the clients' process ids. Each takes every snapshot and prints one frame a second."""
        names = ["main", *(f"room{number}" for number in range(1, rooms))]
        for name in names[1:]:
            self.ask("create", name, scene)
        watch = [str(self.program), "watch", "--fps", "1", "--role", "player", *self.dial]
        clients = [
            stack.enter_context(subprocess.Popen([*watch, "--room", name], stdout=subprocess.DEVNULL)) for name in names
        ]
        for client in clients:
            stack.callback(client.kill)
        deadline = time.monotonic() + JOIN_LIMIT
        while not all(room["running"] for room in self.ask("status", "--json")["rooms"]):
            if time.monotonic() > deadline:
                raise RunFailed(f"not every room had a client after {JOIN_LIMIT} s")
            time.sleep(0.1)
        time.sleep(SETTLING)
        return [client.pid for client in clients]


def print_run(args: argparse.Namespace) -> None:
    with ExitStack() as stack:
        data = stack.enter_context(tempfile.TemporaryDirectory())
        flags = ["--port", "0", "--no-web", "--json", "--log-level", "error", "--data", data]
        process = stack.enter_context(started(engines.tautline(args.build), "serve", args.scene, *flags))
        if not (ports := process.stdout.readline()):
            raise RunFailed("the server did not start")
        server = Server(args.build, json.loads(ports)["port"])
        clients = server.fill(args.rooms, args.scene, stack)
        time.sleep(args.after)

        before = server.ask("status", "--json")
        server_cpu, *client_cpus = cpu_percents([process.pid, *clients], args.seconds)
        after = server.ask("status", "--json")
        pairs = list(zip(before["rooms"], after["rooms"], strict=True))
        fewest = min(new["ticks"] - old["ticks"] for old, new in pairs) / (after["uptime"] - before["uptime"])
        dropped = max(new["dropped_seconds"] - old["dropped_seconds"] for old, new in pairs)
        print_row(
            str(args.rooms),
            f"{fewest:.1f}",
            f"{dropped:.2f}",
            f"{server_cpu:.0f}",
            f"{sum(client_cpus):.0f}",
            f"{resident_mib(process.pid):.0f}",
        )


def main() -> None:
    parser = parser_for("rooms", __doc__)
    parser.add_argument("--rooms", type=int, default=200)
    parser.add_argument("--scene", default="playground")
    parser.add_argument("--after", type=float, default=0, help="seconds to run before measuring")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--runs", type=int, default=3, help="each gets a row")
    args = parser.parse_args()
    if min(args.rooms, args.seconds, args.runs) < 1:
        parser.error("every number must be at least 1")

    os.environ["TAUTLINE_HOST_TOKEN"] = secrets.token_hex()
    print_head(
        "Rooms", "Fewest ticks a second", "Most dropped, s", "Server CPU, %", "Clients' CPU, %", "Server memory, MiB"
    )
    try:
        for _ in range(args.runs):
            print_run(args)
    except RunFailed as error:
        sys.exit(f"a run failed: {error}")


if __name__ == "__main__":
    main()
