"""Runs a class from the command line: the host's token, every verb, the log and the status."""

import json
import os
import re
import stat
import unittest
from datetime import datetime
from itertools import takewhile
from unittest import mock

from hosting.served import CLIENT, PATIENCE, SERVER, ServedTest, body


class Entry(ServedTest):
    def test_a_room_with_a_code_seats_its_players_in_matches(self):
        self.serve(self.space, "--network-threads", "2")
        self.ask("create", "game", self.space, "--code", "owl", "--seats", 2, "--matches", 3)
        player = ["--room", "game", "--role", "player"]
        self.assert_refused("needs a code", "push", "ball", 1, 0, *player)
        rules = self.ask("rules", *player, "--with-code", "Owl")
        self.assertEqual((rules["seats"], rules["matches"], rules["close_after"]), (2, 0, 60))
        self.assertEqual(list(self.rooms()), ["game", "game#1", "main"])
        self.assertIn('"game" needs a code, and seats its players in matches, at most 3.', self.text("rooms"))
        self.assert_refused("closes after 1 to", "rules", "--close-after", 0.5)
        self.assertEqual(self.ask("rules", "--room", "game", "--code", "")["code"], "")

    def test_a_wait_that_was_meant_for_matches_deletes_neither_their_original_nor_a_copy(self):
        self.serve(self.space)
        self.ask("create", "game", self.space, "--matches", 3, "--close-after", 500)
        self.ask("create", "kept", "--copy", "game")
        self.assertEqual(self.ask("rules", "--room", "kept")["close_after"], 0)
        self.assertEqual(self.ask("rules", "--room", "game", "--matches", 0)["close_after"], 0)


class Token(ServedTest):
    def test_is_left_for_this_user_alone_while_the_server_runs(self):
        self.serve(self.space, "--log-level", "debug")
        token = self.token_file.read_text()
        self.assertEqual(stat.S_IMODE(self.token_file.stat().st_mode), 0o600)
        self.assertEqual(stat.S_IMODE(self.token_file.parent.stat().st_mode), 0o700)
        self.ask("pause")
        self.assert_refused("only a host", "resume", "--role", "player")
        log = self.stop()
        self.assertIn("set_clock", log)
        self.assertNotIn(token, log)
        self.assertFalse(self.token_file.exists())

    def test_is_not_shown_to_the_next_server_after_a_kill(self):
        self.serve(self.space)
        self.kill()
        self.addCleanup(self.token_file.unlink, missing_ok=True)
        with mock.patch.dict(os.environ, TAUTLINE_HOST_TOKEN="another"):
            self.start(SERVER, "serve", "--port", str(self.port), "--no-web", "--json").stdout.readline()
        self.ask("push", "ball", 1, 0)
        self.assert_refused("only a host", "pause")

    def test_from_the_environment_is_neither_left_nor_shown(self):
        with mock.patch.dict(os.environ, TAUTLINE_HOST_TOKEN="sesame"):
            self.serve(self.space, "--log-level", "debug")
            self.ask("pause")
            self.assertNotIn("sesame", self.banner()[0])
        self.assert_refused("only a host", "resume")
        self.assert_refused("needs TAUTLINE_HOST_TOKEN", "resume", "--role", "host")
        with mock.patch.dict(os.environ, TAUTLINE_HOST_TOKEN="barley"):
            self.assert_refused("token is wrong", "state")
        self.assertNotRegex(self.stop(), "sesame|barley")

    def test_that_is_made_is_in_the_banner(self):
        banner, self.port = self.banner()
        os.environ["TAUTLINE_HOST_TOKEN"] = re.search(r"Host token: (\S{16,})", banner)[1]
        self.ask("pause")

    def banner(self):
        server = self.start(SERVER, "serve", "--port", "0")
        banner = "".join(takewhile(lambda line: "Ctrl-C" not in line, server.stdout))
        return banner, re.search(r"at localhost:(\d+)", banner)[1]


class Verbs(ServedTest):
    def setUp(self):
        super().setUp()
        self.serve(self.space, "--clock", "manual")

    def test_of_rooms(self):
        self.assertEqual(self.ask("create", "group 1", "cradle", "--max-bodies", 30), {"room": "group 1"})
        self.ask("create", "file", self.space)
        self.ask("step", 7, "--room", "file")
        self.ask("create", "copy", "--copy", "file")
        rooms = self.rooms()
        self.assertEqual(list(rooms), ["copy", "file", "group 1", "main"])
        self.assertEqual([rooms["copy"][key] for key in ("title", "tick", "bodies")], ["Space", 7, 3])
        self.assertRegex(self.text("rooms"), r"(?m)^copy +manual +7 +3 +0 +Space$")
        self.assertEqual(self.ask("rules", "--room", "group 1")["max_bodies"], 30)

        pupil = self.watch("--room", "copy")
        self.ask("close", "copy", "--room", "copy")
        self.assertIn('the host closed the room "copy"', pupil.communicate(timeout=PATIENCE)[1])
        self.assert_refused("`tautline rooms` lists them", "state", "--room", "copy")

    def test_tell_where_a_scene_file_is_wrong(self):
        bad = self.folder / "bad.json"
        bad.write_text('{"bodies": [{"position": [0, 0], "mass": -1}]}')
        self.assert_refused("bad.json: line 1: bodies[0].mass", "create", "lab", bad)
        self.assert_refused("bad.json: line 1: bodies[0].mass", "load", bad)
        self.assert_refused("cradle", "create", "lab", "cradel")
        self.assert_fails(2, "cannot read it", *self.command("create", "lab", self.folder / "missing.json"))
        self.assertEqual(list(self.rooms()), ["main"])

    def test_of_edits(self):
        self.ask("set", "ball", '{"mass": 4}')
        self.ask("force", "ball", 8, 0)
        self.ask("gravity", 0, -2)
        self.ask("cut", "string:1")
        self.assert_refused("edit 2 of the batch", "batch", "push", "moon", 9, 9, "+", "cut", "tether")
        self.ask("batch", "remove", "peg", "+", "push", "moon", -1, 0)
        state = self.ask("step", 60)
        self.assertEqual([entry["name"] for entry in state["bodies"]], ["ball", "moon"])
        for name, expected in {"ball": [1, -1], "moon": [-1, 99]}.items():
            self.assertLess(abs(complex(*body(state, name)["position"]) - complex(*expected)), 1e-9)

    def test_of_undo(self):
        def act(key, *words):
            with mock.patch.dict(os.environ, TAUTLINE_KEY=key):
                return self.ask(*words, "--name", key)

        def assert_refused(key, reason, *words):
            with mock.patch.dict(os.environ, TAUTLINE_KEY=key):
                self.assert_refused(reason, *words, "--name", key)

        self.assert_refused("nothing to undo", "undo")
        act("Ada", "title", "First")
        act("Ben", "title", "Second")
        assert_refused("Ada", '"Ben" has changed the title since', "undo")
        self.assertEqual(act("Ben", "undo"), {"tick": 0, "summary": "undone: put back the title"})
        self.assertEqual(self.ask("export")["title"], "First")
        act("Ben", "redo")
        built = self.ask("export")
        self.assertEqual(built["title"], "Second")

        self.ask("load", "cradle")
        assert_refused("Cy", "use --force", "undo")
        act("Cy", "undo", "--force")
        self.assertEqual(self.ask("export"), built)

    def test_of_the_clock(self):
        self.ask("push", "ball", 2, 0)
        early = self.ask("step")
        self.ask("save", "early")
        late = self.ask("step", 59)
        self.assertEqual((self.ask("rewind", 1), self.ask("state")), ({"tick": 1}, early))
        self.assertEqual((self.ask("rewind", 60), self.ask("state")), ({"tick": 60}, late))
        self.assert_refused("from 0 to 60", "rewind", 61)
        self.assertEqual(self.ask("start-run"), {"tick": 60})
        self.assertEqual((self.ask("restore", "early"), self.ask("state")), ({"tick": 1}, early))
        self.assertEqual(self.ask("load", "cradle"), {"tick": 0})
        self.assertIn("cradle", self.rooms()["main"]["title"])

        self.assert_refused("manual clock", "resume")
        self.ask("clock", "realtime")
        self.ask("speed", 0.5)
        self.ask("pause")
        self.assertEqual(self.ask("rules")["clock"], {"manual": False, "paused": True, "speed": 0.5})
        tick = self.ask("resume")["tick"]
        self.ask("grab", "--seconds", 0.1, self.ask("add", '{"bodies": [{"position": [0, 2]}]}')["bodies"][0], 1, 2)
        self.wait_until(lambda: self.ask("state")["tick"] > tick)

    def test_of_people(self):
        os.environ["TAUTLINE_KEY"] = "ada's"
        ada = self.watch("--name", "Ada", "--color", "#ff8000")
        del os.environ["TAUTLINE_KEY"]
        [person] = self.lines("people")
        self.assertEqual([person[key] for key in ("name", "color", "role")], ["Ada", "#ff8000", "player"])

        push = ["push", "ball", 3, 0, "--role", "player"]
        self.ask("freeze")
        self.assert_refused("frozen", *push)
        self.ask("unfreeze")
        rules = self.ask("rules", "--max-impulse", 2, "--players-build", "no")
        self.assertEqual((rules["max_impulse"], rules["players_build"]), (2, False))
        self.assert_refused("capped", *push)
        self.ask("rules", "--max-impulse", 0)
        self.ask("give", "ball", "Ada")
        self.assert_refused("another player", *push)
        with mock.patch.dict(os.environ, TAUTLINE_KEY="ada's"):
            self.ask(*push)
        self.ask("give", "ball")
        self.ask(*push)

        self.ask("kick", person["id"])
        self.assertIn("the host removed you", ada.communicate(timeout=PATIENCE)[1])

    def test_of_a_class(self):
        self.ask("create", "lab", "--copy", "main")
        as_ada = mock.patch.dict(os.environ, TAUTLINE_KEY="ada's")
        with as_ada:
            ada = self.watch("--name", "Ada")
        self.ask("lock", "--all-rooms")
        self.assertEqual([room["locked"] for room in self.rooms().values()], [True, True])
        self.assert_refused("locked", "state", "--role", "player")
        self.ask("mute", "Ada")
        [person] = self.lines("people")
        self.assertTrue(person["muted"])
        self.ask("unmute", person["id"])

        self.ask("send", "lab", person["id"])
        self.assertIn('sent you to the room "lab"', ada.communicate(timeout=PATIENCE)[1])
        with as_ada:
            ada = self.watch("--name", "Ada", "--room", "lab")
        self.ask("kick", person["id"], "--all-rooms")
        self.assertIn("removed you from every room", ada.communicate(timeout=PATIENCE)[1])
        self.assertEqual([gone["name"] for gone in self.ask("status", "--json")["removed"]], ["Ada"])
        self.ask("readmit", "Ada")
        with as_ada:
            self.ask("say", "back", "--role", "player", "--room", "lab")

    def test_of_a_game(self):
        referee = self.start(*self.command("events", "presence"))
        self.wait_until(lambda: self.lines("people"))
        self.ask("values", '{"red": 1, "over": false, "winner": "1"}', "--name", "Ada")
        for kind in ("joined", "departed"):
            event = next(one for one in map(json.loads, referee.stdout) if one["person"]["name"] == "Ada")
            self.assertEqual(event["kind"], kind)
        self.assertEqual(self.text("values", '{"over": null}'), '{"red": 1, "winner": "1"}\n')
        self.assertEqual(self.ask("values", "--role", "spectator"), {"red": 1, "winner": "1"})

        self.assertEqual(self.ask("add", '{"labels": [{"text": "a"}, {"text": "b"}]}')["labels"], [1, 2])
        self.ask("batch", "remove", "label:1", "+", "set", "label:2", '{"anchor": "top"}')
        self.assertEqual(self.ask("export")["labels"], [{"text": "b", "anchor": "top"}])

    def test_of_events(self):
        referee = self.start(*self.command("events", "impacts", "messages", "--min-impulse", 1, "--name", "Ref"))
        self.wait_until(lambda: self.lines("people"))
        self.ask("say", 'a "foul"', "--to", "Ref", "--name", "Ada")
        message = json.loads(referee.stdout.readline())
        self.assertEqual((message["text"], message["from"]["name"], message["private"]), ('a "foul"', "Ada", True))
        self.ask("batch", "add", '{"walls": [{"name": "w", "a": [1, -1], "b": [1, 1]}]}', "+", "push", "ball", 4, 0)
        self.ask("step", 60)
        impact = json.loads(referee.stdout.readline())
        self.assertEqual((impact["body"]["name"], impact["wall"]["name"]), ("ball", "w"))
        self.assertAlmostEqual(impact["impulse"], 4 * 1.5)
        readings = self.start(*self.command("events", "readings"))
        self.assertAlmostEqual(json.loads(readings.stdout.readline())["energy"]["kinetic"], 1)

    def test_export_loads_to_the_same_state(self):
        saved = self.folder / "saved.json"
        for line in self.output(SERVER, "scenes").splitlines():
            with self.subTest(line):
                self.ask("load", line.split()[0])
                if line.startswith("net"):  # Strings whose ends have no names.
                    [first, second] = self.ask("add", '{"bodies": [{"position": [0, 2]}, {"position": [1, 2]}]}')[
                        "bodies"
                    ]
                    self.ask("add", json.dumps({"strings": [{"a": f"#{first}", "b": f"#{second}"}]}))
                state = self.ask("step", 100)
                saved.write_text(self.text("export"))
                self.ask("load", saved)
                self.assertEqual(self.text("export"), saved.read_text())
                for before, after in zip(state["bodies"], self.ask("state")["bodies"], strict=True):
                    self.assertEqual((before["position"], before["velocity"]), (after["position"], after["velocity"]))
                    self.assertIn(before["name"], (None, after["name"]))

    def test_export_keeps_all_that_decides_the_motion(self):
        for line in self.output(SERVER, "scenes").splitlines():
            with self.subTest(line):
                self.ask("load", line.split()[0])
                self.space.write_text(self.text("export"))
                motions = [
                    json.loads(self.output(SERVER, "simulate", scene, "--ticks=120", "--every=120").splitlines()[-1])
                    for scene in (line.split()[0], self.space)
                ]
                self.assertEqual(*([entry["position"] for entry in motion["bodies"]] for motion in motions))


class Usage(ServedTest):
    def test_mistakes_are_told_without_a_server(self):
        self.serve(self.space)
        self.stop()
        for words, line in {
            "whole number": "step 1.5",
            "TICK is required": "rewind",
            "must be a number": "speed slow",
            "realtime or manual": "clock fast",
            "yes or no": "rules --players-build maybe",
            "not both": "create lab cradle --copy main",
            "NAME is required": "close",
            "put + between": "batch cut a cut b",
            "pause": "batch pause",
            "like #ff8000": "people --color red",
            "--role": "state --role king",
            "--seconds": "grab ball 0 0 --seconds -1",
            "KIND": "events gossip",
            "one JSON object": "values red=1",
            "or null to remove it": 'values {"red":[1]}',
            "JSON is required": "set ball",
            "PERSON is required": "kick",
        }.items():
            self.assert_fails(2, words, *self.command(*line.split()))
        for flag in ("--log-level=loud", "--clock=fast", "--max-rooms=0", "--retention=0"):
            self.assert_fails(2, flag.partition("=")[0], SERVER, "serve", "--port", "0", flag)
        self.assert_fails(2, "--data", SERVER, "serve", "--port", "0", "--data", "")

    def test_every_verb_has_help(self):
        verbs = re.findall(r"(?m)^  ([a-z][a-z-]*) ", self.output(CLIENT, "--help"))
        self.assertLessEqual({"view", "pause", "start-run", "status", "export"}, set(verbs))
        for verb in verbs:
            self.assertIn("--room", self.output(CLIENT, verb, "--help"))


class Operating(ServedTest):
    def test_the_log_has_levels(self):
        for level, expected in {"debug": 3, "info": 2, "warn": 1, "error": 0, "off": 0}.items():
            self.serve(self.space, "--log-level", level)
            self.ask("pause")
            self.assert_refused("no room", "state", "--room", "nowhere")
            self.ask("state")
            shown = set(re.findall(r"(?m)^\S+ \S+ (\w+):", self.stop()))
            self.assertEqual(shown, set(["warning", "info", "debug"][:expected]))

    def test_the_log_can_be_json(self):
        self.serve(self.space, "--log-json")
        self.ask("create", 'a "b" \\ é')
        lines = [json.loads(line) for line in self.stop().splitlines()]
        self.assertIn('room "a "b" \\ é" was created', [line["message"] for line in lines])
        for line in lines:
            self.assertEqual(line["level"], "info")
            self.assertIsNotNone(datetime.fromisoformat(line["time"]).tzinfo)

    def test_status_shows_rooms_people_cost_and_traffic(self):
        self.serve(self.space)
        self.ask("create", "lab")
        self.ask("create", "spare")
        self.watch("--room", "lab", "--name", "Ada")
        self.wait_until(lambda: self.ask("status", "--json")["rooms"][0]["send_rate"] > 0)
        lab, _, spare = self.ask("status", "--json")["rooms"]
        self.assertEqual([person["name"] for person in lab["people"]], ["Ada"])
        self.assertTrue(0 < lab["mean_tick_seconds"] <= lab["max_tick_seconds"], lab)
        self.assertEqual((spare["ticks"], spare["bytes_sent"], spare["running"]), (0, 0, False))
        self.assertRegex(self.text("status"), r"(?s)not stored.*\nlab +running .* Ada\n.*\nspare +idle")
        self.assert_refused("only a host", "status", "--role", "player")

    def test_an_overloaded_room_says_so_and_leaves_the_others_served(self):
        self.serve(self.space)
        pile = [{"position": [i % 100, i // 100], "velocity": [i % 7, i % 5], "radius": 0.45} for i in range(20000)]
        self.space.write_text(json.dumps({"tick_rate": 1000, "bodies": pile}))
        self.ask("create", "heavy", self.space, "--keep-running", "yes")
        self.assertTrue(any('room "heavy" fell behind' in line for line in self.server.stderr))
        self.assertGreater(self.ask("status", "--json")["rooms"][0]["dropped_seconds"], 0)
        self.ask("push", "ball", 2, 0)
        self.assertTrue(any(body(json.loads(line), "ball")["position"][0] > 0.2 for line in self.watch().stdout))

    def test_the_main_room_waits_for_people_unless_told_to_keep_running(self):
        self.serve(self.space, "--keep-running")
        self.ask("create", "lab")
        self.wait_until(lambda: self.lines("rooms", "--json", "--room", "lab")[1]["running"])
        self.ask("rules", "--keep-running", "no")
        self.wait_until(lambda: not self.lines("rooms", "--json", "--room", "lab")[1]["running"])


if __name__ == "__main__":
    unittest.main()
