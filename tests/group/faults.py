"""Three servers under random faults, and bots that keep their own record of what was acknowledged."""

import argparse
import os
import re
import signal
import statistics
import threading
import time
from collections import Counter
from contextlib import contextmanager
from random import Random
from unittest import mock

import tautline
from tautline import _connection, _session, _wire

from group.members import Group
from group.postgres import PATIENCE, Postgres, wait_until

MASS = 2**20  # kg, so that whole impulses give exact speeds.
BOTS_PER_ROOM = 2
ROOMS = {"manual-1": True, "manual-2": True, "running-1": False, "running-2": False}  # Whether on the manual clock.
HARMLESS = ("CANNOT_STORE", "BUSY")  # Refusals that say that the command did not apply.

# Notes each write to a room's log with the lease as it then stood.
AUDIT = """
    CREATE TABLE writes (serial bigserial, family text, term bigint, holder bigint, writer text);
    CREATE FUNCTION note_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO writes (family, term, holder, writer)
        SELECT family, term, server, split_part(current_setting('application_name'), ' ', 2)
        FROM tautline.rooms JOIN tautline.leases USING (family) WHERE id = NEW.room;
        RETURN NULL;
    END $$;
    CREATE TRIGGER audit AFTER INSERT OR UPDATE ON tautline.log FOR EACH ROW EXECUTE FUNCTION note_write()"""
WRONG_WRITES = """
    SELECT count(*) FILTER (WHERE holder::text IS DISTINCT FROM writer OR term < earlier),
           count(*), count(DISTINCT term)
    FROM (SELECT *, lag(term) OVER (PARTITION BY family ORDER BY serial) AS earlier FROM writes) AS ordered"""


class OlderSession(_session.Session):
    """Says in its hello only what the first release's clients do."""

    def hello(self):
        message = _wire.ClientMessage.FromString(super().hello())
        message.answered, message.hello.tells_last_reply = 0, False
        if message.hello.HasField("resume"):
            message.hello.resume.last_reply = 0
        return message.SerializeToString()


class Bot(threading.Thread):
    def __init__(self, client, seed):
        super().__init__(daemon=True)
        self.client, self.random = client, Random(seed)
        self.person = client.me().id
        self.counts = Counter()
        self.pauses = []  # s between two acknowledged changes, where that is over one.
        self.is_wanted = True
        self.failure = None
        self._last_change = time.monotonic()

    def run(self):
        try:
            while self.is_wanted:
                self.take_turn()
                time.sleep(self.random.uniform(0, 0.03))
        except BaseException as error:
            self.failure = error

    def outcome_of(self, call):
        """None if it was refused harmlessly."""
        try:
            return call()
        except tautline.Refused as refusal:
            if refusal.reason not in HARMLESS:
                raise
            self.counts[f"refused as {refusal.reason}"] += 1
            self.refusal = refusal
            return None

    def note_change(self):
        now = time.monotonic()
        if now - self._last_change > 1:
            self.pauses.append(now - self._last_change)
        self._last_change = now
        self.counts["acknowledged"] += 1


class Pusher(Bot):
    """Its ball's momentum must be the sum of its acknowledged pushes, whenever it looks."""

    def __init__(self, client, seed, ball):
        super().__init__(client, seed)
        self.ball = ball
        self.momentum = (0, 0)
        self.ids = []  # Of the walls that it has added.

    def take_turn(self):
        impulses = [(1, self.random.randint(-999, 999)) for _ in range(self.random.randint(1, 8))]
        for impulse, pending in [(impulse, self.client.push_async(self.ball, impulse)) for impulse in impulses]:
            if self.outcome_of(pending.result):
                self.momentum = (self.momentum[0] + impulse[0], self.momentum[1] + impulse[1])
                self.note_change()
        extra = self.random.randrange(8)
        if extra == 0 and (
            added := self.outcome_of(lambda: self.client.add({"walls": [{"a": [-9, 0], "b": [-9, 1]}]}))
        ):
            self.ids += added.walls
            self.note_change()
        if extra == 1:
            self.outcome_of(self.client.rooms)
        if extra >= 4 and (world := self.outcome_of(self.client.state)):
            self.check(world)

    def check(self, world):
        velocity = world.body(self.ball).velocity
        assert (velocity.x * MASS, velocity.y * MASS) == self.momentum, (self.ball, velocity, self.momentum)
        assert self.client.me().id == self.person


class Stepper(Bot):
    """Steps the playground beside a twin on a lone server that nothing disturbs. They must agree bit for bit."""

    def __init__(self, client, seed, twin):
        super().__init__(client, seed)
        self.twin = twin

    def take_turn(self):
        ticks = self.random.randint(1, 30)
        edits = tautline.Batch().push("ball", (self.random.uniform(-2, 2), self.random.uniform(0, 3)))
        if world := self.outcome_of(lambda: self.client.step(ticks, edits)):
            self.twin.step(ticks, edits)
            self.check(world)
            self.note_change()
        elif part := re.search(r"after (\d+) of the \d+ ticks; the edits were made", self.refusal.message):
            self.twin.step(int(part[1]), edits)  # Its connection broke meanwhile.

    def check(self, world):
        expected = self.twin.state()
        assert (world.tick, world.motions) == (expected.tick, expected.motions), (world.tick, expected.tick)


class Faults:
    """Each is a context, for as long as it lasts."""

    def __init__(self, group):
        self.group = group

    def restart(self, member):
        member.launch()
        assert member.await_start(), member.log()

    @contextmanager
    def kill(self, member):
        member.kill()
        yield
        self.restart(member)

    @contextmanager
    def drain(self, member):
        assert member.stop() == 0, member.log()
        yield
        self.restart(member)

    def freeze(self, member):
        return member.frozen()

    @contextmanager
    def cut_from_database(self, member):
        member.to_database.cut()
        yield
        member.to_database.mend()

    @contextmanager
    def stall_to_database(self, member):
        member.to_database.stall()
        yield
        member.to_database.mend()

    @contextmanager
    def lose_answers_of_database(self, member):
        """So that it cannot tell whether a commit was made."""
        member.to_database.stall("down")
        yield
        member.to_database.cut()
        member.to_database.mend()

    @contextmanager
    def cut_from_others(self, member):
        member.front.cut()
        yield
        member.front.mend()

    @contextmanager
    def restart_database(self, _):
        self.group.postgres.stop()
        yield
        self.group.postgres.start()

    @contextmanager
    def crash_database(self, _):
        self.group.postgres.stop(signal.SIGQUIT)
        yield
        self.group.postgres.start()

    KINDS = (
        kill, drain, freeze, cut_from_database, stall_to_database, lose_answers_of_database, cut_from_others,
        restart_database, crash_database,
    )  # fmt: skip

    def inflict(self, count, random):
        """Every kind before any comes again. Yields the names of those that overlapped, once they are over."""
        kinds = []
        while len(kinds) < count:
            kinds += random.sample(self.KINDS, len(self.KINDS))
        del kinds[count:]
        while kinds:
            first, second = random.sample(self.group.members, 2)
            outer = kinds.pop()
            overlaps = kinds and random.random() < 0.4 and not {outer, kinds[-1]} <= set(self.KINDS[-2:])
            # A server cannot start without its database, so that is back first.
            pair = sorted([outer, kinds.pop()], key=self.KINDS.index) if overlaps else [outer]
            with pair[0](self, first):
                if overlaps:
                    time.sleep(random.uniform(0, 1))
                    with pair[1](self, second):
                        time.sleep(random.choice([0.1, 1, 4]) * random.uniform(0.5, 1))
                else:
                    time.sleep(random.choice([0.1, 1, 5]) * random.uniform(0.6, 1))
            yield [kind.__name__ for kind in pair]


def start_bots(group, twin, random):
    host = group.join(group.members[0], host=True)
    balls = [{"name": f"ball{i}", "position": [0, 1000 * i], "mass": MASS} for i in range(BOTS_PER_ROOM)]
    bots = []
    for room, is_manual in ROOMS.items():
        host.create_room(room, {"gravity": [0, 0], "bodies": balls}, manual_clock=is_manual)
        for i in range(BOTS_PER_ROOM):
            with mock.patch.object(_connection, "Session", OlderSession if i == 0 else _session.Session):
                bots.append(Pusher(group.join(random.choice(group.members), room), random.random(), f"ball{i}"))
    host.create_room("stepped", "playground", manual_clock=True)
    host.close()
    bots.append(Stepper(group.join(random.choice(group.members), "stepped", host=True), random.random(), twin))
    for bot in bots:
        bot.start()
    return bots


def await_progress(bots):
    before = [bot.counts["acknowledged"] for bot in bots]

    def have_all_moved():
        for bot in bots:
            if bot.failure:
                raise bot.failure
        return all(bot.counts["acknowledged"] > count for bot, count in zip(bots, before, strict=True))

    wait_until(have_all_moved, "every bot to be served again")


def check_what_is_stored(group, bots):
    """From the database alone, with no server that could remember more."""
    for bot in bots:
        bot.is_wanted = False
    for bot in bots:
        bot.join(PATIENCE)
        if bot.failure:
            raise bot.failure
        assert not bot.is_alive()
    for member in group.members:
        assert member.process.poll() is None, member.log()
        member.kill()
    last = group.add().start()
    for room in (*ROOMS, "stepped"):
        theirs = [bot for bot in bots if bot.client.status().room == room]
        world = wait_until(lambda room=room: try_joining(group, last, room)).state()
        for bot in theirs:
            bot.check(world)
        if room in ROOMS:  # Two writers would give one id twice.
            assert sorted(id for bot in theirs for id in bot.ids) == sorted(world.structure.walls), room
    wrong, writes, terms = map(int, group.sql(WRONG_WRITES)[0])
    assert (wrong, writes > 0) == (0, True), f"{wrong} of {writes} writes were not by the holder of the latest term"
    return writes, terms


def try_joining(group, member, room):
    try:
        return group.join(member, room)
    except tautline.Disconnected as error:
        if error.reason != "SERVER_FULL":  # The dead servers' leases have yet to end.
            raise
        return None


def listed(counts):
    return ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))


def run(program, count, seed):
    random = Random(seed)
    inflicted = Counter()
    with Postgres() as postgres, Group(program, postgres) as group:
        twin = group.enter_context(tautline.launch("playground", program=program)).join("host", timeout=PATIENCE)
        group.start(3, "--threads", 1, linked=True)
        group.sql(AUDIT)
        bots = start_bots(group, twin, random)
        names = []
        try:
            await_progress(bots)
            for names in Faults(group).inflict(count, random):
                inflicted.update(names)
                await_progress(bots)
            writes, terms = check_what_is_stored(group, bots)
        except BaseException:
            for member in group.members:
                print(f"--- The end of the log of {member.address}", *member.log().splitlines()[-40:], sep="\n")
            print(f"Failed with seed {seed}, after {inflicted.total()} faults; the latest: {names}")
            raise
    counts = sum((bot.counts for bot in bots), Counter())
    pauses = [pause for bot in bots for pause in bot.pauses] or [0]
    print(f"Seed {seed}: {inflicted.total()} faults ({listed(inflicted)}).")
    print(f"{len(bots)} bots' commands: {listed(counts)}.")
    print(f"None lost, doubled or of unknown fate. {writes} rows in {terms} terms, each by its term's holder.")
    print(f"{len(pauses)} pauses of over 1 s: median {statistics.median(pauses):.1f} s, longest {max(pauses):.1f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument("--count", type=int, default=len(Faults.KINDS), help="how many faults (default: one of each)")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    run(os.environ["TAUTLINE_SERVER_PROGRAM"], arguments.count, arguments.seed)
