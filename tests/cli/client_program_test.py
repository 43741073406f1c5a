"""Runs the verbs of `tautline` that change or load a world on a real server, and checks what they print."""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from typing import Any

SERVER = os.environ["TAUTLINE_SERVER_PROGRAM"]
CLIENT = os.environ["TAUTLINE_CLIENT_PROGRAM"]
PATIENCE = 60  # Seconds; only a failing test waits this long.

# Nothing moves until it is told to.
SCENE = {
    "gravity": [0, 0],
    "bodies": [
        {"name": "ball", "position": [0, 0], "mass": 2},
        {"name": "peg", "position": [0, 1000], "fixed": True},
    ],
    "walls": [{"name": "1", "a": [0, -1000], "b": [1, -1000]}],
}


class ServedTest(unittest.TestCase):
    def setUp(self) -> None:
        scene = self.enterContext(tempfile.NamedTemporaryFile("w", suffix=".json"))
        json.dump(SCENE, scene)
        scene.flush()
        command = [SERVER, "serve", scene.name, "--port", "0", "--json"]
        self.server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.addCleanup(self.server.kill)
        self.dial = ["--server", f"localhost:{json.loads(self.server.stdout.readline())['port']}"]

    def run_verb(self, verb: str, *arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
        command = [CLIENT, verb, *self.dial, *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False, **options)

    def answer(self, verb: str, *arguments: str, **options: Any) -> dict[str, Any]:
        result = self.run_verb(verb, *arguments, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def assert_fails(self, status: int, words: str, verb: str, *arguments: str, **options: Any) -> None:
        result = self.run_verb(verb, *arguments, **options)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertIn(words, result.stderr)

    def bodies(self) -> dict[str, dict[str, Any]]:
        return {body["name"]: body for body in self.answer("state")["bodies"]}


class Editing(ServedTest):
    def test_add_prints_the_new_ids(self) -> None:
        piece = {"bodies": [{"name": "moon", "position": [5, 0]}], "strings": [{"a": "ball", "b": "moon"}]}
        added = self.answer("add", json.dumps(piece))
        self.assertEqual([added[kind] for kind in ("bodies", "strings", "walls", "zones")], [[3], [1], [], []])
        self.assertEqual(self.bodies()["moon"]["position"], [5, 0])

    def test_place_takes_a_velocity_or_none(self) -> None:
        placed = self.answer("place", "ball", "-3", "4", "-.5", "0")
        state = self.answer("state")
        self.assertAlmostEqual(state["bodies"][0]["position"][0], -3 - 0.5 * (state["tick"] - placed["tick"]) / 60)
        self.answer("place", "1", "7", "8")
        self.assertEqual([self.bodies()["ball"][key] for key in ("position", "velocity")], [[7, 8], [0, 0]])

    def test_remove_prefers_a_name_to_an_id_and_reset_undoes_it(self) -> None:
        self.answer("remove", "1")
        self.assertEqual(list(self.bodies()), ["ball", "peg"])
        self.answer("remove", "1")
        self.assertEqual(list(self.bodies()), ["peg"])
        self.assertEqual(self.answer("reset"), {"tick": 0})
        self.assertEqual(list(self.bodies()), ["ball", "peg"])

    def test_failures_name_their_cause(self) -> None:
        self.assert_fails(1, "bodies[0].mass: must be from", "add", '{"bodies": [{"position": [0, 0], "mass": 0}]}')
        self.assert_fails(1, 'nothing is named "moon"', "remove", "moon")
        self.assert_fails(1, "must be finite", "place", "ball", "nan", "0")
        self.assert_fails(2, "VY", "place", "ball", "0", "0", "1")


def file_limit(soft: int, hard: int) -> dict[str, Any]:
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))}


class Swarming(ServedTest):
    def test_each_bot_pushes_a_free_body_gently_once_a_second(self) -> None:
        figures = self.answer("swarm", "--clients", "20", "--seconds", "2")
        self.assertEqual([figures[key] for key in ("connected", "commands", "failed_commands")], [20, 40, 0])
        self.assertGreater(figures["min_snapshots_per_second"], 0)
        self.assertTrue(0 < figures["command_ms_p50"] <= figures["command_ms_p99"], figures)
        ball = self.bodies()["ball"]
        self.assertNotEqual(ball["position"], [0, 0])
        self.assertLessEqual(abs(complex(*ball["velocity"])), 40 * 0.01)

    def test_a_world_with_nothing_to_push_is_only_watched(self) -> None:
        self.answer("remove", "ball")
        figures = self.answer("swarm", "--clients", "2", "--seconds", "0.2")
        self.assertEqual([figures[key] for key in ("connected", "commands", "command_ms_p99")], [2, 0, None])

    def test_the_file_limit_is_raised_or_explained(self) -> None:
        arguments = ["swarm", "--clients", "40", "--seconds", "0.1"]
        self.assertEqual(self.answer(*arguments, **file_limit(32, 512))["connected"], 40)
        self.assert_fails(2, "ulimit -Hn", *arguments, **file_limit(32, 32))

    def test_bad_usage_and_a_missing_server_are_reported(self) -> None:
        self.assert_fails(2, "--clients", "swarm", "--clients", "0", "--seconds", "1")
        self.server.terminate()
        self.server.wait()
        self.assert_fails(3, "cannot connect", "swarm", "--clients", "3", "--seconds", "1")


if __name__ == "__main__":
    unittest.main()
