"""Prints Markdown tables of what running rooms cost beside their physics, and of what idle ones cost."""

import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from bench import engines
from bench.markdown import print_head, print_row
from bench.network import cpu_percents, cpu_seconds
from bench.served import parser_for, serve


def simulated_seconds(build: Path, ticks: int, times: int) -> float:
    """The CPU time that one `simulate` of the playground takes for its ticks alone."""

    def cpu_for(count: int) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        for _ in range(times):
            flags = ["--ticks", str(count), "--every", str(max(count, 1)), "--threads", "1"]
            command = [str(engines.tautline(build)), "simulate", "playground", *flags]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return (cpu_for(ticks) - cpu_for(0)) / times


def print_running(build: Path, rooms: int, seconds: float) -> None:
    with tempfile.TemporaryDirectory() as data, serve(build, data) as server:
        host = server.join("host")
        host.pause()
        before = cpu_seconds(server.process.pid)
        for number in range(rooms):
            host.create_room(f"room{number}", rules={"keep_running": True})
        time.sleep(seconds)
        running = [room for room in host.server_status().rooms if room.running]
        used = cpu_seconds(server.process.pid) - before
        threads = len(os.listdir(f"/proc/{server.process.pid}/task"))
    physics = rooms * simulated_seconds(build, sum(room.tick for room in running) // rooms, 20)
    dropped = max(room.dropped_time for room in running)
    print_row(str(rooms), f"{used:.1f}", f"{physics:.1f}", f"{used / physics:.2f}", f"{dropped:.2f}", str(threads))


def print_idle(build: Path, rooms: int, seconds: float) -> None:
    with tempfile.TemporaryDirectory() as data, serve(build, data, "--log-level", "error") as server:
        with server.join("host") as host:
            for number in range(rooms):
                host.create_room(f"room{number}", manual_clock=True)
        for number in range(rooms):
            server.join(room=f"room{number}").latest()
        time.sleep(1)
        server_cpu, clients_cpu = cpu_percents([server.process.pid, os.getpid()], seconds)
    print_row(str(rooms), f"{server_cpu:.1f}", f"{clients_cpu:.1f}")


def main() -> None:
    parser = parser_for("overhead", __doc__)
    parser.add_argument("--running", type=int, default=300, help="stored playgrounds that run with nobody there")
    parser.add_argument("--idle", type=int, default=64, help="manual rooms, each with a Python client")
    parser.add_argument("--seconds", type=float, default=20)
    args = parser.parse_args()
    print_head("Running rooms", "Server CPU, s", "Their physics, s", "Ratio", "Most dropped, s", "Threads")
    print_running(args.build, args.running, args.seconds)
    print()
    print_head("Idle rooms", "Server CPU, %", "Clients' CPU, %")
    print_idle(args.build, args.idle, args.seconds)


if __name__ == "__main__":
    main()
