"""What the tests of a group's programs share."""

import json
import os
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

import tautline

from group.members import HOST_TOKEN, Group
from group.postgres import Postgres, wait_until
from hosting.served import CLIENT, SERVER, SPACE, run

QUICK_SLEEP = ("--idle-time", 1)


class GroupTest(unittest.TestCase):
    """Each test has a database of its own."""

    @classmethod
    def setUpClass(cls):
        cls.postgres = cls.enterClassContext(Postgres("fsync=off"))

    def setUp(self):
        self.group = self.enterContext(Group(SERVER, self.postgres))
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def create(self, member, *rooms, scene=SPACE, manual=True, **rules):
        with self.group.join(member, host=True) as host:
            for room in rooms:
                host.create_room(room, scene, manual_clock=manual, rules=tautline.RuleChanges(**rules))

    def others(self, room):
        """The servers that do not run it."""
        owner = wait_until(lambda: self.group.owner_of(room), "the room to have a server")
        return [member for member in self.group.members if member is not owner and member.process.poll() is None]

    def spread(self, member, **options):
        """Makes rooms until each server has one, and returns their names in the servers' order."""
        rooms = {}
        for n in range(100):
            self.create(member, f"room{n}", **options)
            rooms.setdefault(self.group.owner_of(f"room{n}"), f"room{n}")
            if all(one in rooms for one in self.group.members):
                return [rooms[one] for one in self.group.members]
        self.fail("a server got no room")

    def wait_for_sleep(self, room):
        asleep = f"SELECT 1 FROM tautline.leases WHERE family = '{room}' AND NOT is_wanted"
        wait_until(lambda: self.group.sql(asleep), "the room to sleep")

    def cli(self, member, *words, **environment):
        secrets = {"TAUTLINE_HOST_TOKEN": HOST_TOKEN, "TAUTLINE_PASSWORD": ""}
        return run(CLIENT, *map(str, words), "--server", member.address, env=os.environ | secrets | environment)

    def ask(self, member, *words, **environment):
        result = self.cli(member, *words, **environment)
        self.assertEqual((result.returncode, result.stderr), (0, ""), words)
        return json.loads(result.stdout)

    def speed(self, client):
        """Of the ball of SPACE, which a push of 2 N s raises by 1 m/s."""
        return client.state().body("ball").velocity.x

    @contextmanager
    def fails_with(self, reason):
        with self.assertRaises((tautline.Refused, tautline.Disconnected)) as caught:
            yield
        self.assertEqual(caught.exception.reason, reason, caught.exception)
