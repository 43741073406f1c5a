"""Runs `tautline-server simulate` and `scenes` as a script would."""

import csv
import json
import math
import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from hosting import served

Json = dict[str, Any]

G = 9.81
DROP: Json = {"bodies": [{"name": "ball", "position": [0, 10], "velocity": [3, 0], "mass": 2}]}
HANGING: Json = {
    "bodies": [
        {"name": "pivot", "position": [0, 2], "radius": 0, "fixed": True},
        {"name": "bob", "position": [0, 1], "radius": 0.1, "mass": 3},
    ],
    "strings": [{"name": "cord", "a": "pivot", "b": "bob"}],
}
# At 1 m/s: the cue strikes at 1.01 s and stops, and the red ball is in the zone from 1.52 s to 2.52 s,
# and meets the wall at 3.02 s.
SHOT: Json = {
    "gravity": [0, 0],
    "bodies": [
        {"name": "cue", "position": [-2.01, 0], "velocity": [1, 0], "restitution": 1},
        {"name": "red", "position": [0, 0], "restitution": 1},
    ],
    "zones": [{"name": "spot", "center": [1.01, 0], "radius": 0.5}],
    "walls": [{"name": "cushion", "a": [2.51, -1], "b": [2.51, 1], "restitution": 0}],
}
# The rod holds 3 kg up from below, and 1 kg hangs from that on a spring that it stretches by its weight.
PROPPED: Json = {
    "bodies": [
        {"name": "foot", "position": [0, 0], "radius": 0, "fixed": True},
        {"name": "top", "position": [0, 5], "radius": 0.1, "mass": 2},
        {"name": "bob", "position": [0, 4 - G / 10], "radius": 0.1},
    ],
    "rods": [{"name": "prop", "a": "foot", "b": "top"}],
    "springs": [{"name": "coil", "a": "top", "b": "bob", "length": 1, "stiffness": 10}],
}
# The bob swings out past the peg and back within 2 s.
PEGGED: Json = {
    "bodies": [
        {"name": "pivot", "position": [0, 2], "radius": 0, "fixed": True},
        {"name": "peg", "position": [0, 1], "radius": 0.05, "fixed": True},
        {"name": "bob", "position": [-1, 0.25], "radius": 0.1},
    ],
    "strings": [{"name": "cord", "a": "pivot", "b": "bob", "wraps": True}],
}


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    return served.run(served.SERVER, *arguments, encoding="utf-8")


class ProgramTest(unittest.TestCase):
    def simulate(self, scene: Json, flags: str) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "scene.json")
            file.write_text(json.dumps(scene))
            return run("simulate", str(file), *flags.split())

    def output(self, scene: Json, flags: str) -> list[str]:
        done = self.simulate(scene, flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.splitlines()

    def lines(self, scene: Json, flags: str) -> list[Json]:
        return [json.loads(line) for line in self.output(scene, flags)]

    def rows(self, scene: Json, flags: str) -> list[dict[str, str]]:
        header, *rows = csv.reader(self.output(scene, flags + " --format csv"))
        return [dict(zip(header, row, strict=True)) for row in rows]

    def assert_refused(self, done: subprocess.CompletedProcess[str], cause: str) -> None:
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (2, "", 1), done.stderr)
        self.assertIn(cause, done.stderr)


class JsonLines(ProgramTest):
    def test_prints_the_first_every_kth_and_last_tick_once(self) -> None:
        for flags, ticks in {
            "0": [0],
            "2": [0, 1, 2],
            "7 --every 3": [0, 3, 6, 7],
            "010 --every 5": [0, 5, 10],
        }.items():
            self.assertEqual([line["tick"] for line in self.lines(DROP, "--ticks " + flags)], ticks)

    def test_prints_free_fall_and_nothing_else(self) -> None:
        last = self.lines(DROP, "--ticks 60")[-1]
        self.assertEqual((list(last), last["time"]), (["tick", "time", "bodies"], 1))
        self.assertLess(math.dist(last["bodies"][0]["position"], [3, 10 - G / 2]), 1e-9)
        self.assertLess(math.dist(last["bodies"][0]["velocity"], [3, -G]), 1e-9)

    def test_prints_energy_and_momentum(self) -> None:
        last = self.lines(DROP, "--ticks 60 --energy --momentum")[-1]
        self.assertAlmostEqual(last["energy"]["kinetic"], 3**2 + G**2)
        self.assertAlmostEqual(last["energy"]["potential"], 2 * G * (10 - G / 2))
        self.assertAlmostEqual(last["energy"]["total"], 3**2 + 2 * G * 10)
        self.assertLess(math.dist(last["momentum"], [6, -2 * G]), 1e-9)

    def test_prints_the_weight_on_a_string(self) -> None:
        [string] = self.lines(HANGING, "--ticks 30 --tensions")[-1]["strings"]
        self.assertEqual(string["name"], "cord")
        self.assertAlmostEqual(string["tension"], 3 * G, places=4)

    def test_lists_rods_and_springs_only_where_the_scene_has_them(self) -> None:
        self.assertEqual(list(self.lines(HANGING, "--ticks 0 --tensions")[0]), ["tick", "time", "bodies", "strings"])
        last = self.lines(PROPPED, "--ticks 5 --tensions")[-1]
        rows = [row for row in self.rows(PROPPED, "--ticks 5 --every 5 --tensions") if row["tick"] == "5"]
        for kind, name, tension in [("rod", "prop", -3 * G), ("spring", "coil", G)]:
            [listed], [row] = last[kind + "s"], [row for row in rows if row["kind"] == kind]
            self.assertEqual((listed["name"], row["name"]), (name, name))
            self.assertAlmostEqual(listed["tension"], tension, places=3)
            self.assertAlmostEqual(float(row["tension"]), tension, places=3)

    def test_prints_a_string_catching_on_a_peg_and_leaving_it(self) -> None:
        events = self.lines(PEGGED, "--ticks 120 --every 120 --events")[-1]["events"]
        self.assertEqual(
            [(event["kind"], event["string"]["name"], event["body"]["name"]) for event in events if "body" in event],
            [("caught", "cord", "peg"), ("released", "cord", "peg")],
        )

    def test_keeps_the_events_of_ticks_that_are_not_printed(self) -> None:
        first, last = self.lines(SHOT, "--ticks 300 --every 300 --events")
        self.assertEqual(first["events"], [])
        self.assertEqual([event["kind"] for event in last["events"]], ["impact", "entered", "left", "impact", "rest"])
        strike, entered, _, stop, _ = last["events"]
        self.assertCountEqual([strike["body"]["name"], strike["other_body"]["name"]], ["cue", "red"])
        self.assertAlmostEqual(strike["time"], 1.01)
        self.assertAlmostEqual(strike["impulse"], 1)
        self.assertEqual((entered["body"], entered["zone"]), ({"id": 2, "name": "red"}, {"id": 1, "name": "spot"}))
        self.assertEqual(stop["wall"]["name"], "cushion")
        self.assertLess(math.dist(stop["point"] + stop["normal"], [2.51, 0, -1, 0]), 1e-9)

    def test_reports_a_removed_body_unasked_and_prints_it_no_more(self) -> None:
        bounded = DROP | {"bounds": {"min": [-9, 0], "max": [9, 20]}}  # It falls 10 m in 1.43 s.
        done = self.simulate(bounded, "--ticks 180 --every 60")
        lines = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual([len(line["bodies"]) for line in lines], [1, 1, 0, 0])
        self.assertEqual(["events" in line for line in lines], [False, False, True, False])
        [event] = lines[2]["events"]
        self.assertEqual((event["kind"], event["body"]["name"]), ("removed", "ball"))
        self.assertIn('"ball" left the bounds', done.stderr)

    def test_inexact_ticks_are_warned_of(self) -> None:
        crowd = {"bodies": [{"position": [0, 0]}] * 1000}
        self.assertIn("1 of 1 ticks ran out of their budget and are inexact", self.simulate(crowd, "--ticks 1").stderr)
        self.assertEqual(self.simulate(DROP, "--ticks 60").stderr, "")


class Csv(ProgramTest):
    def test_has_the_numbers_of_the_json(self) -> None:
        body = self.lines(DROP, "--ticks 7")[-1]["bodies"][0]
        row = self.rows(DROP, "--ticks 7")[-1]
        self.assertEqual(list(row), ["tick", "time", "kind", "id", "name", "x", "y", "vx", "vy"])
        self.assertEqual([float(row[key]) for key in ("x", "y", "vx", "vy")], body["position"] + body["velocity"])

    def test_has_rows_for_readings_and_events(self) -> None:
        flags = "--ticks 90 --every 90 --events --tensions --energy --momentum"
        hanging = {row["kind"]: row for row in self.rows(HANGING, flags)}
        self.assertAlmostEqual(float(hanging["string"]["tension"]), 3 * G, places=4)
        shot = {row["kind"]: row for row in self.rows(SHOT, flags)}
        self.assertAlmostEqual(float(shot["world"]["total_energy"]), 0.5)
        self.assertAlmostEqual(float(shot["world"]["momentum_x"]), 1)
        self.assertAlmostEqual(float(shot["impact"]["time"]), 1.01)
        self.assertCountEqual([shot["impact"]["name"], shot["impact"]["other_name"]], ["cue", "red"])

    def test_names_stay_text(self) -> None:
        formulas = ["=1+1", "+1", "-1", "@A1", " =1"]
        others = ['a,"b"', "Kügel", "a=b"]
        scene = {"bodies": [{"name": name, "position": [x, 0]} for x, name in enumerate(formulas + others)]}
        names = [row["name"] for row in self.rows(scene, "--ticks 0")]
        self.assertEqual(names, ["'" + name for name in formulas] + others)


class Usage(ProgramTest):
    def test_a_bad_scene_gives_one_message(self) -> None:
        done = self.simulate({"bodies": [{"position": [0, 0], "mass": 0}]}, "--ticks 1")
        self.assert_refused(done, "scene.json: line 1: bodies[0].mass: ")

    def test_bad_usage_gives_one_message(self) -> None:
        causes = {
            "": "a verb is needed",
            "simulat": '"simulat" is not a verb',
            "simulate cradle": "--ticks is required",
            "simulate cradle --tics 5": '"--tics"',
            "simulate cradle --ticks -1": "--ticks: must be a whole number",
            "simulate cradle --ticks 1.5": "--ticks: must be a whole number",
            "simulate cradle --ticks 1 --every 0": "--every: must be a whole number from 1",
            "simulate cradle --ticks 1 --threads 0": "--threads: must be a whole number from 1",
            "simulate cradle --ticks 1 --format xml": "csv",
            "scenes cradel": 'did you mean "cradle"?',
        }
        for arguments, cause in causes.items():
            with self.subTest(arguments=arguments):
                self.assert_refused(run(*arguments.split()), cause)

    def test_a_full_disk_is_not_success(self) -> None:
        with Path("/dev/full").open("w") as full:
            command = [served.SERVER, "simulate", "cradle", "--ticks", "0"]
            done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space left", done.stderr)

    def test_a_long_run_shows_progress_on_a_terminal(self) -> None:
        screen, terminal = pty.openpty()
        endless = str(10**12)
        command = [served.SERVER, "simulate", "cradle", "--ticks", endless, "--every", endless]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal) as program:
            os.close(terminal)
            shown = os.read(screen, 1000).decode()
            program.kill()
        os.close(screen)
        self.assertRegex(shown, rf"tick \d+ of {endless} \(0%\)")

    def test_scenes_lists_the_built_ins_and_prints_one_that_runs_the_same(self) -> None:
        titles = dict(line.split(maxsplit=1) for line in run("scenes").stdout.splitlines())
        files = Path(__file__).resolve().parents[2].glob("server/scene/built_in/*.json")
        self.assertEqual(titles, {file.stem: json.loads(file.read_text())["title"] for file in files})
        copy = json.loads(run("scenes", "cradle").stdout)
        self.assertEqual(self.output(copy, "--ticks 9"), run("simulate", "cradle", "--ticks", "9").stdout.splitlines())


if __name__ == "__main__":
    unittest.main()
