"""What a careless player, or too little memory, can do to a real server."""

import json
import os
import resource
import unittest

from hosting.served import SERVER, ServedTest

THICK_ROPE = {"a": [-7, 5], "b": [7, 5], "beads": 10_000, "bead_radius": 0.5}


class Overloading(ServedTest):
    def setUp(self):
        super().setUp()
        self.data = self.folder / "data"

    def status(self, room):
        return next(entry for entry in self.ask("status", "--json")["rooms"] if entry["name"] == room)

    def overload(self, room):
        self.ask("rules", "--keep-running", "yes", "--room", room)
        self.ask("add", json.dumps({"ropes": [THICK_ROPE] * 2}), "--room", room, "--role", "player", "--name", "Ada")
        self.wait_until(lambda: self.status(room)["dropped_seconds"] > 0)  # The log has said so by then.
        self.wait_until(lambda: self.status(room)["health"] in ("stuck", "behind"))

    def test_the_host_sees_who_did_it_and_takes_the_room_back(self):
        self.serve("playground", "--data", self.data)
        self.ask("create", "lab")
        bodies = self.status("lab")["bodies"]
        for verb in (["reset"], ["rewind", 0], ["load", "playground"]):
            self.ask("resume", "--room", "lab")
            self.overload("lab")
            edit = self.status("lab")["latest_edit"]
            self.assertEqual((edit["verb"], edit["author"]), ("add", "Ada"))
            self.ask("pause", "--room", "lab")
            self.ask(*verb, "--room", "lab")
            self.assertEqual(len(self.ask("state", "--room", "lab")["bodies"]), bodies)
        self.assertIn('the latest edit was add by "Ada"', self.stop())

    def test_an_overloaded_room_comes_back_beside_the_others_and_can_be_closed(self):
        self.serve("playground", "--data", self.data)
        self.ask("create", "lab")
        self.overload("lab")
        self.kill()
        self.serve("--data", self.data)
        self.ask("step", 3)
        self.ask("close", "lab")
        self.assertEqual(list(self.rooms()), ["main"])

    def test_rooms_take_no_threads(self):
        self.serve(self.space)
        threads = len(os.listdir(f"/proc/{self.server.pid}/task"))
        for number in range(20):
            self.ask("create", f"room{number}", "--keep-running", "yes")
        self.assertEqual(len(os.listdir(f"/proc/{self.server.pid}/task")), threads)

    def test_a_server_that_is_refused_threads_does_with_fewer(self):
        # Each thread's stack is as large as this limit, so only so many fit.
        limited = ["prlimit", f"--stack={2**31}", f"--as={17 * 2**30}", SERVER]
        self.server = self.start(*limited, "serve", "--port", "0", "--no-web", "--json", "--clock", "manual")
        self.port = json.loads(self.server.stdout.readline())["port"]
        self.assertLess(len(os.listdir(f"/proc/{self.server.pid}/task")), 10)
        self.ask("create", "lab")
        self.assertEqual(self.ask("step", 3, "--room", "lab")["tick"], 3)
        self.stop()

    def test_the_budget_refuses_a_room_until_another_is_closed(self):
        self.serve(self.space, "--max-total-parts", "8")  # The scene has four.
        self.ask("create", "first", self.space)
        self.assert_refused("--max-total-parts from 8", "create", "second", "--copy", "first")
        self.ask("close", "first")
        self.ask("create", "second", self.space)

    def test_a_lack_of_memory_ends_only_the_command(self):
        huge = self.folder / "huge.json"
        huge.write_text(json.dumps({"ropes": [THICK_ROPE] * 99}))
        self.serve(self.space, "--clock", "manual")
        with open(f"/proc/{self.server.pid}/statm") as sizes:
            size = int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        resource.prlimit(self.server.pid, resource.RLIMIT_AS, (size + 100 * 2**20, resource.RLIM_INFINITY))
        self.assert_refused("ran out of memory", "load", huge)
        self.assert_refused("ran out of memory", "create", "lab", huge)
        self.assertEqual(self.ask("step", 3)["tick"], 3)
        self.stop()


if __name__ == "__main__":
    unittest.main()
