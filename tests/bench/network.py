"""Prints Markdown tables of what serving the gas costs, and of how a large swarm is served, all on loopback."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from acceptance.engine import RunFailed
from acceptance.scene import Json
from bench import engines
from bench.markdown import print_head, print_row
from bench.served import parser_for
from bench.speed import gas

# CPU is read over the middle of a run, which leaves out the move to UDP and the leaving.
MARGIN = 1  # s at each end
PEER_SETUP_LIMIT = 300  # s


@dataclass(frozen=True)
class Run:
    server_cpu: float  # Percent of one core.
    swarm_cpu: float
    figures: Json  # As `tautline swarm` prints them.


def cpu_seconds(pid: int) -> float:
    """User and system time, of all threads."""
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(after_name[11]) + int(after_name[12])) / os.sysconf("SC_CLK_TCK")


def cpu_percents(pids: list[int], seconds: float) -> list[float]:
    start, before = time.monotonic(), [cpu_seconds(pid) for pid in pids]
    time.sleep(seconds)
    elapsed = time.monotonic() - start
    return [100 * (cpu_seconds(pid) - used) / elapsed for pid, used in zip(pids, before, strict=True)]


@contextmanager
def started(*command: str | Path, stderr: int | None = None) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def serve_swarm(build: Path, scene: Path, clients: int, seconds: float) -> Run:
    with (
        tempfile.TemporaryFile() as log,
        started(engines.tautline(build), "serve", scene, "--port", "0", "--json", stderr=log.fileno()) as server,
    ):
        if not (banner := server.stdout.readline()):
            log.seek(0)
            raise RunFailed(log.read().decode().strip())
        flags = ["--server", f"127.0.0.1:{json.loads(banner)['port']}", "--clients", str(clients)]
        flags += ["--seconds", str(seconds + 2 * MARGIN)]
        with started(build / "bin/tautline", "swarm", *flags, stderr=subprocess.PIPE) as swarm:
            progress = swarm.stderr.readline()  # It comes once all have joined.
            time.sleep(MARGIN)
            server_cpu, swarm_cpu = cpu_percents([server.pid, swarm.pid], seconds)
            figures, complaint = swarm.communicate()
            if swarm.returncode != 0:
                raise RunFailed((progress + complaint).strip())
            return Run(server_cpu, swarm_cpu, json.loads(figures))


def peer_cpu(command: str, clients: int, seconds: float) -> float:
    words = [
        word.replace("{clients}", str(clients)).replace("{seconds}", str(seconds)) for word in shlex.split(command)
    ]
    try:
        result = subprocess.run(
            words, stdout=subprocess.PIPE, text=True, timeout=seconds + PEER_SETUP_LIMIT, check=True
        )
        return float(json.loads(result.stdout.splitlines()[-1])["cpu_percent"])
    except (OSError, subprocess.SubprocessError) as error:
        raise RunFailed(error) from error
    except (LookupError, TypeError, ValueError) as error:
        raise RunFailed(f'the last line from {command} is not JSON with a "cpu_percent"') from error


def print_cost(args: argparse.Namespace, scene: Path) -> None:
    print_head("Server", "Clients", "CPU, % of a core", "Times Tautline's")
    ours = min(serve_swarm(args.build, scene, args.clients, args.seconds).server_cpu for _ in range(args.runs))
    print_row("Tautline", str(args.clients), f"{ours:.1f}", "1.0")
    for other in args.also:
        title, _, command = other.partition("=")
        theirs = min(peer_cpu(command, args.clients, args.seconds) for _ in range(args.runs))
        print_row(title, str(args.clients), f"{theirs:.1f}", f"{theirs / ours:.1f}" if ours > 0 else "")


def print_crowd(args: argparse.Namespace, scene: Path) -> None:
    columns = {
        "connected": "Clients",
        "min_snapshots_per_second": "Fewest snapshots a second",
        "command_ms_p50": "Median command, ms",
        "command_ms_p99": "99th percentile, ms",
        "failed_commands": "Failed commands",
    }
    print_head(*columns.values(), "Server CPU, %", "Swarm CPU, %")
    for _ in range(args.runs):
        run = serve_swarm(args.build, scene, args.crowd, args.seconds)
        print_row(*(str(run.figures[key]) for key in columns), f"{run.server_cpu:.0f}", f"{run.swarm_cpu:.0f}")


TABLES = {"cost": print_cost, "crowd": print_crowd}


def main() -> None:
    parser = parser_for("network", __doc__)
    parser.add_argument("--only", nargs="+", choices=list(TABLES), default=list(TABLES))
    parser.add_argument(
        "--also",
        nargs="+",
        default=[],
        metavar="TITLE=COMMAND",
        help="other servers for the cost table. {clients} and {seconds} are filled in, and COMMAND must end by "
        'printing a line such as {"cpu_percent": 9.5}',
    )
    parser.add_argument("--bodies", type=int, default=1024)
    parser.add_argument("--clients", type=int, default=200, help="in the cost table")
    parser.add_argument("--crowd", type=int, default=1000, help="clients in the crowd table")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--runs", type=int, default=3, help="the cost is the best; the crowd gets a row for each")
    args = parser.parse_args()
    if min(args.bodies, args.clients, args.crowd, args.seconds, args.runs) < 1:
        parser.error("every number must be at least 1")
    if not all(other.partition("=")[2].strip() for other in args.also):
        parser.error("--also takes TITLE=COMMAND")

    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder) / "gas.json"
        scene.write_text(gas(Random(1), args.bodies).text())
        try:
            for name in args.only:
                TABLES[name](args, scene)
                print()
        except RunFailed as error:
            sys.exit(f"a run failed: {error}")


if __name__ == "__main__":
    main()
