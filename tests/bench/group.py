"""Prints Markdown tables of what a database costs a command, how soon rooms move, and the database's own work."""

import os
import signal
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import tautline

from bench import engines
from bench.markdown import print_head, print_row, two_digits
from bench.served import parser_for
from group.members import Group
from group.postgres import PATIENCE, Postgres, wait_until

SPACE = {"gravity": [0, 0], "bodies": [{"name": "ball", "position": [0, 0]}]}
NUDGE = (0.001, 0)  # N s
FEW_SNAPSHOTS = ("--snapshot-rate", 1)  # Python could not decode 20 a second for each room.


def print_latency(program):
    """The ways of storing take turns, a few hundred pushes at a time."""
    with ExitStack() as stack:

        def lone(**options):
            server = stack.enter_context(tautline.launch(SPACE, program=program, **options))
            return server.join("player", reconnect=PATIENCE)

        def in_group(postgres):
            group = stack.enter_context(Group(program, postgres))
            members = group.start(2, "--clock", "manual", "--idle-time", 3600)
            owner = wait_until(lambda: group.owner_of("main"))
            members.sort(key=lambda member: member is not owner)
            group.join(members[0], host=True).load(SPACE)
            return [group.join(member) for member in members]

        clients = {"not stored": lone(), "SQLite": lone(data=stack.enter_context(tempfile.TemporaryDirectory()))}
        clients["PostgreSQL"], clients["PostgreSQL, passed on"] = in_group(stack.enter_context(Postgres()))
        clients["PostgreSQL with `fsync` off"] = in_group(stack.enter_context(Postgres("fsync=off")))[0]
        primary = stack.enter_context(Postgres())
        stack.enter_context(Postgres(standby_of=primary))
        primary.wait_for_standbys()
        clients["PostgreSQL with a synchronous standby"] = in_group(primary)[0]

        times = {name: [] for name in clients}
        for _ in range(10):
            for name, client in clients.items():
                for _ in range(300):
                    start = time.perf_counter()
                    client.push("ball", NUDGE)
                    times[name].append(1000 * (time.perf_counter() - start))
    print_head("A push, until its answer", "Median, ms", "99th percentile, ms", "Median, times SQLite's")
    for name, taken in times.items():
        median, slow = statistics.median(taken), statistics.quantiles(taken, n=100)[-1]
        print_row(name, *map(two_digits, (median, slow, median / statistics.median(times["SQLite"]))))


def fill(group, member, rooms, scene):
    with group.join(member, host=True) as host:
        for n in range(rooms):
            host.create_room(f"room{n}", scene)


def time_moving(program, rooms, how):
    """For each room, the seconds from the signal until its client has the answer to a push."""
    with Postgres() as postgres, Group(program, postgres) as group:
        (doomed,) = group.start(1, *FEW_SNAPSHOTS, "--idle-time", 3600)
        fill(group, doomed, rooms, "pendulum")
        others = [group.add(*FEW_SNAPSHOTS).start() for _ in range(2)]
        wait_until(lambda: all(member.metric("tautline_servers") == 3 for member in group.members))
        clients = [group.join(doomed, f"room{n}") for n in range(rooms)]
        time.sleep(8)  # So that each has most of the ticks between two checkpoints to make again.
        times, go = [], threading.Event()

        def push(client):
            go.wait()
            wait_until(lambda: client.status().reconnecting or time.monotonic() > start + 0.1)
            client.push("bob", NUDGE)
            times.append(time.monotonic() - start)

        threads = [threading.Thread(target=push, args=(client,)) for client in clients]
        for thread in threads:
            thread.start()
        start = time.monotonic()
        doomed.process.send_signal(how)
        go.set()
        for thread in threads:
            thread.join()
        assert len(times) == rooms <= sum(member.metric("tautline_leases") for member in others)
        return times


def print_moving(program, rooms):
    print_head(f"All {rooms} rooms of one server move", "Median room, s", "Last room, s")
    for name, how in {"`kill -9`": signal.SIGKILL, "SIGTERM": signal.SIGTERM}.items():
        for _ in range(3):
            times = time_moving(program, rooms, how)
            print_row(name, f"{statistics.median(times):.2f}", f"{max(times):.2f}")


def work_of(group):
    """The database's CPU time in s, its transactions that wrote, and the bytes of its write-ahead log, so far."""
    ((commits, wal),) = group.sql("SELECT pg_current_xact_id(), pg_current_wal_insert_lsn() - '0/0'")
    ticks = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = stat.read_text().rsplit(")", 1)[1].split()
        except OSError:
            continue
        if group.postgres.process.pid in (int(stat.parent.name), int(fields[1])):
            ticks += sum(map(int, fields[11:15]))  # With those of the children that have ended.
    return ticks / os.sysconf("SC_CLK_TCK"), int(commits), int(wal)


def print_work(program, rooms, seconds):
    def measure(group, name, rooms_at_work, load=lambda: time.sleep(0.1) or 0):
        before, start, commands = work_of(group), time.monotonic(), 0
        while time.monotonic() < start + seconds:
            commands += load()
        taken = time.monotonic() - start
        cpu, commits, wal = ((new - old) / taken for old, new in zip(before, work_of(group), strict=True))
        each = [two_digits(value / rooms_at_work) if rooms_at_work else "" for value in (100 * cpu, wal / 1000)]
        print_row(
            name, f"{commands / taken:.0f}", f"{commits:.0f}", two_digits(100 * cpu), two_digits(wal / 1000), *each
        )

    def pushes(clients, each, interval):
        def load():
            start = time.monotonic()
            pending = [client.push_async("ball", NUDGE) for _ in range(each) for client in clients]
            for push in pending:
                push.result()
            time.sleep(max(start + interval - time.monotonic(), 0))
            return len(pending)

        return load

    print_head(
        "The database of three servers", "Commands a second", "Commits a second", "CPU, %", "WAL, kB/s",
        "CPU for each room, %", "WAL for each room, kB/s",
    )  # fmt: skip
    with Postgres() as postgres, Group(program, postgres) as group:
        members = group.start(3, *FEW_SNAPSHOTS, "--idle-time", 2)
        fill(group, members[0], rooms, "playground")
        clients = [group.join(members[0], f"room{n}") for n in range(rooms)]
        time.sleep(5)
        measure(group, f"{rooms} playgrounds that run untouched", rooms)
        measure(group, "the same, each with 10 pushes a second", rooms, pushes(clients, 1, 0.1))
        for client in clients:
            client.close()
        wait_until(lambda: all(member.metric("tautline_rooms") == 0 for member in members))
        measure(group, "the same, asleep", 0)
        clients = [group.join(members[0], f"room{n}") for n in range(10)]
        measure(group, "10 of them, with all the pushes that Python can send", len(clients), pushes(clients, 30, 0))


def main():
    parser = parser_for("group", __doc__)
    parser.add_argument(
        "--only", nargs="+", choices=("latency", "moving", "work"), default=("latency", "moving", "work")
    )
    parser.add_argument("--rooms", type=int, default=200, help="that move")
    args = parser.parse_args()
    program = engines.tautline(args.build)
    tables = {
        "latency": lambda: print_latency(program),
        "moving": lambda: print_moving(program, args.rooms),
        "work": lambda: print_work(program, 100, 20),
    }
    for name in args.only:
        tables[name]()
        print()


if __name__ == "__main__":
    main()
