"""An earlier release's clients in a group of today's servers. earlier.sh makes its `tautline` the client program."""

import json
import os
import subprocess
import sys
import unittest

from group.fixture import GroupTest
from group.link import Link
from group.postgres import PATIENCE, wait_until
from hosting.served import CLIENT, body, run

BOT = """
import sys, tautline
with tautline.connect(sys.argv[1], room="lab", host_token="", password="") as bot:
    bot.push("ball", (2, 0))
"""


class EarlierClients(GroupTest):
    def setUp(self):
        super().setUp()
        self.members = self.group.start(3)
        self.create(self.members[0], "lab")

    def start(self, *words):
        process = self.enterContext(subprocess.Popen([CLIENT, *words], stdout=subprocess.PIPE, text=True))
        self.addCleanup(process.kill)
        return process

    def speed_through(self, member):
        return body(self.ask(member, "state", "--room", "lab"), "ball")["velocity"][0]

    def test_reach_a_room_through_every_server(self):
        package = {"PYTHONPATH": os.environ["TAUTLINE_RELEASED_PYTHON"]}
        for n, member in enumerate(self.members, 1):
            self.ask(member, "push", "ball", 2, 0, "--room", "lab")
            self.assertEqual(run(sys.executable, "-Bc", BOT, member.address, env=package, cwd=self.folder).stderr, "")
            self.assertEqual(self.speed_through(member), 2 * n)
            rooms = self.cli(member, "rooms", "--json").stdout.splitlines()
            self.assertEqual([json.loads(room)["name"] for room in rooms], ["lab", "main"])

    def test_watch_on_after_a_kill(self):
        watcher = self.start("watch", "--server", self.others("main")[0].address)
        before = json.loads(watcher.stdout.readline())["tick"]
        self.group.owner_of("main").kill()
        self.assertTrue(any(json.loads(line)["tick"] > before + 120 for line in watcher.stdout))

    def test_have_a_push_applied_once_whose_answer_a_kill_took(self):
        entry = self.others("lab")[0]
        witness = self.group.join(entry, "lab")
        link = self.enterContext(Link(entry.port))
        link.stalls_after = b"ball"
        pusher = self.start("push", "ball", "2", "0", "--room", "lab", "--server", f"127.0.0.1:{link.port}")
        wait_until(lambda: self.speed(witness) == 1)
        self.group.owner_of("lab").kill()
        link.stalls_after = None
        link.cut()
        link.mend()
        self.assertEqual((pusher.wait(PATIENCE), self.speed(witness)), (0, 1))


if __name__ == "__main__":
    unittest.main()
