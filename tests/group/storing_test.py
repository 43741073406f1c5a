"""What a database holds: its retention, its version, and moving rooms between it and a data folder."""

import json
import shutil
import unittest
from pathlib import Path

import tautline

from group.fixture import GroupTest
from group.postgres import wait_until
from hosting.served import SERVER, run

MIB = 1024 * 1024
STORE_TESTS = Path(__file__).parent.parent / "store"


def contents(address, token):
    with tautline.connect(address, host_token=token, password="") as lobby:
        names = [room.name for room in lobby.rooms()]
    found = {}
    for name in names:
        with tautline.connect(address, room=name, host_token=token, password="") as host:
            scene, tick = host.export_scene(), host.state().tick
            found[name] = [scene, tick, host.room().rules, host.room().values, host.room().oldest_tick]
            if name == "main":
                host.restore("one second")
                found[name].append(host.state().motions)
    return found


def served(folder):
    with tautline.launch(data=folder, program=SERVER) as server:
        return contents(server.address, server.host_token)


class Storing(GroupTest):
    def program(self, *words):
        result = run(SERVER, *words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def assert_fails(self, words, *command):
        result = run(SERVER, *command)
        self.assertEqual((result.returncode, result.stdout), (2, ""), result.stderr)
        self.assertIn(words, result.stderr)

    def test_replay_prints_what_simulate_does(self):
        (member,) = self.group.start(1, "--clock", "manual")
        self.group.join(member, host=True).step(1300)
        flags = ["--ticks", "1250", "--every", "100", "--events", "--energy"]
        expected = self.program("simulate", "playground", *flags)
        self.assertEqual(self.program("replay", "--database", self.group.url, *flags), expected)
        self.assertEqual(self.program("replay", self.group.url, *flags), expected)
        self.assert_fails('it has "main"', "replay", self.group.url, "--room", "lab")

    def test_a_rooms_past_is_held_to_the_retention(self):
        (member,) = self.group.start(1, "--retention", 1)
        bodies = [{"position": [0, 10 * i], "velocity": [1 / (i + 0.1), 0]} for i in range(1, 300)]
        self.create(member, "lab", scene={"gravity": [0, 0], "tick_rate": 1, "bodies": bodies})
        host = self.group.join(member, "lab", host=True)
        for _ in range(10):
            last = host.step(500)
        ((size,),) = self.group.sql(
            "SELECT sum(length(bytes)) FROM tautline.log JOIN tautline.rooms ON id = room WHERE name = 'lab'"
        )
        self.assertTrue(0.9 * MIB < int(size) <= MIB, size)
        printed = self.program("replay", self.group.url, "--room", "lab", "--every", "100000").splitlines()
        self.assertGreater(json.loads(printed[0])["tick"], 0)
        self.assertEqual(json.loads(printed[-1])["bodies"][0]["position"], list(last.motions[:2]))

    def test_a_running_room_keeps_one_record_of_its_progress(self):
        (member,) = self.group.start(1)
        self.group.join(member).wait_for_tick(150)
        self.assertEqual(self.group.sql("SELECT kind FROM tautline.log ORDER BY position"), [["10"], ["14"]])

    def test_a_folder_of_each_format_goes_in_and_comes_back_whole(self):
        for original in sorted(STORE_TESTS.glob("format-*")):
            with self.subTest(original.name), type(self.group)(SERVER, self.postgres) as group:
                folder, back = (
                    shutil.copytree(original, self.folder / original.name),
                    self.folder / f"{original.name}-back",
                )
                self.program("import", folder, "--database", group.url)
                self.program("export", back, "--database", group.url)
                replays = {self.program("replay", source, "--every", "50") for source in (folder, group.url, back)}
                self.assertEqual(len(replays), 1)
                expected = served(folder)
                self.assertEqual(contents(group.add().start().address, "token"), expected)
                self.assertEqual(served(back), expected)

    def test_a_backup_of_version_1_opens_whole(self):
        self.group.sql((STORE_TESTS / "database-1.sql").read_text())
        expected = served(shutil.copytree(STORE_TESTS / "format-6", self.folder / "data"))
        self.assertEqual(contents(self.group.add().start().address, "token"), expected)

    def test_importing_replaces_rooms_only_if_asked_and_even_under_a_server(self):
        folder = shutil.copytree(STORE_TESTS / "format-5", self.folder / "data")
        (member,) = self.group.start(1)
        client = self.group.join(member)
        self.assert_fails('already has "main"; --replace', "import", folder, "--database", self.group.url)
        self.assertEqual([room.name for room in client.rooms()], ["main"])
        self.program("import", folder, "--database", self.group.url, "--replace")
        wait_until(lambda: client.latest().tick == 720)
        self.assertEqual([room.name for room in client.rooms()], ["lab", "main", "rink", "shop"])

    def test_transfers_leave_alone_what_they_would_spoil(self):
        url, folder = self.group.url, self.folder / "data"
        self.assert_fails("no rooms are stored in that database", "export", folder, "--database", url)
        self.assert_fails("no rooms are stored there", "import", folder, "--database", url)
        with tautline.launch(data=folder, program=SERVER) as server:
            server.join("host").step()
            self.assert_fails("another server is using it", "import", folder, "--database", url)
        self.program("import", folder, "--database", url)
        self.assert_fails("is a data folder already", "export", folder, "--database", url)
        self.assert_fails("excludes", "serve", "--data", folder, "--database", url)

    def test_a_damaged_room_is_kept_and_the_rest_are_served(self):
        (member,) = self.group.start(1)
        self.create(member, "lab")
        member.stop()
        self.group.sql(
            "UPDATE tautline.log SET bytes = substr(bytes, 2) FROM tautline.rooms WHERE id = room AND name = 'lab'"
        )
        self.assert_fails("fails its checksum", "export", self.folder / "out", "--database", self.group.url)
        self.assertFalse((self.folder / "out/rooms.db").exists())
        host = self.group.join(member.start(), host=True)
        wait_until(lambda: {room.name: room.health for room in host.rooms()} == {"lab": "failed", "main": "well"})
        host.close_room("lab")

    def test_a_newer_schema_keeps_a_server_out_and_one_that_runs_takes_no_more_rooms(self):
        (member,) = self.group.start(1)
        client = self.group.join(member)
        self.group.sql("UPDATE tautline.setup SET version = 999")
        self.assert_fails(
            "a newer Tautline has the database at version 999", "serve", "--port", "0", "--database", self.group.url
        )
        wait_until(lambda: self.group.sql("SELECT takes_rooms FROM tautline.servers") == [["f"]])
        client.push("ball", (0, 1))


if __name__ == "__main__":
    unittest.main()
