"""Runs the verbs of `tautline` that change or load a world on a real server, and checks what they print."""

import json
import math
import resource
import socket
import subprocess
import unittest
from typing import Any

from tautline._wire import ClientMessage, ServerMessage

from hosting.served import CLIENT, PATIENCE, ServedTest, run

# Nothing moves until it is told to.
SCENE = {
    "gravity": [0, 0],
    "bodies": [
        {"name": "ball", "position": [0, 0], "mass": 2},
        {"name": "peg", "position": [0, 1000], "fixed": True},
    ],
    "walls": [{"name": "1", "a": [0, -1000], "b": [1, -1000]}],
}


class VerbTest(ServedTest):
    scene = SCENE

    def setUp(self) -> None:
        super().setUp()
        self.serve(self.space)

    def bodies(self) -> dict[str, dict[str, Any]]:
        return {body["name"]: body for body in self.ask("state")["bodies"]}


class Editing(VerbTest):
    def test_add_prints_the_new_ids(self) -> None:
        piece = {"bodies": [{"name": "moon", "position": [5, 0]}], "strings": [{"a": "ball", "b": "moon"}]}
        added = self.ask("add", json.dumps(piece))
        self.assertEqual([added[kind] for kind in ("bodies", "strings", "walls", "zones")], [[3], [1], [], []])
        self.assertEqual(self.bodies()["moon"]["position"], [5, 0])

    def test_rods_and_springs_are_known_by_their_ids(self) -> None:
        tie = {"a": "ball", "b": "peg"}
        added = self.ask("add", json.dumps({"rods": [tie], "springs": [tie | {"stiffness": 1}] * 2}))
        self.assertEqual((added["rods"], added["springs"]), ([1], [1, 2]))
        self.ask("batch", "remove", "rod:1", "+", "remove", "spring:1", "+", "set", "spring:2", '{"stiffness": 5}')
        scene = self.ask("export")
        self.assertEqual((scene.get("rods", []), [spring["stiffness"] for spring in scene["springs"]]), ([], [5]))

    def test_routes_are_printed_when_asked_for(self) -> None:
        bodies = [{"name": "wheel", "position": [0.5, 3], "fixed": True}, {"name": "moon", "position": [1, -2]}]
        string = {"a": "ball", "b": "moon", "length": 10, "over": [{"body": "wheel", "turn": "cw"}]}
        self.ask("add", json.dumps({"bodies": bodies, "strings": [string]}))
        self.assertNotIn("routes", self.ask("state"))
        for line in (self.ask("state", "--routes"), *self.watched(1, "--routes")):
            [route] = line["routes"]
            self.assertAlmostEqual(route["over"][0].pop("angle"), math.pi, places=2)
            self.assertEqual(route, {"id": 1, "length": 10, "over": [{"body": 3, "turn": "cw"}]})

    def test_place_takes_a_velocity_or_none(self) -> None:
        placed = self.ask("place", "ball", "-3", "4", "-.5", "0")
        state = self.ask("state")
        self.assertAlmostEqual(state["bodies"][0]["position"][0], -3 - 0.5 * (state["tick"] - placed["tick"]) / 60)
        self.ask("place", "1", "7", "8")
        self.assertEqual([self.bodies()["ball"][key] for key in ("position", "velocity")], [[7, 8], [0, 0]])

    def test_remove_prefers_a_name_to_an_id_and_reset_undoes_it(self) -> None:
        self.ask("remove", "1")
        self.assertEqual(list(self.bodies()), ["ball", "peg"])
        self.ask("remove", "1")
        self.assertEqual(list(self.bodies()), ["peg"])
        self.assertEqual(self.ask("reset"), {"tick": 0})
        self.assertEqual(list(self.bodies()), ["ball", "peg"])

    def test_a_name_needs_no_world(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            command = [CLIENT, "remove", "ball", "--server", f"127.0.0.1:{listener.getsockname()[1]}"]
            self.addCleanup(self.enterContext(subprocess.Popen(command, stderr=subprocess.DEVNULL)).kill)
            stream = self.enterContext(self.enterContext(listener.accept()[0]).makefile("rwb"))
        limits = {"command_window": 256, "max_message_bytes": 1024, "silence_limit": 60, "snapshot_rate": 20}
        welcome = ServerMessage(welcome={"protocol_version": 1} | limits).SerializeToString()
        stream.write(len(welcome).to_bytes(4, "big") + welcome)
        stream.flush()
        frames = iter(lambda: stream.read(int.from_bytes(stream.read(4), "big")), b"")
        self.assertTrue(any(ClientMessage.FromString(frame).command.HasField("remove") for frame in frames))

    def test_failures_name_their_cause(self) -> None:
        self.assert_refused("bodies[0].mass: must be from", "add", '{"bodies": [{"position": [0, 0], "mass": 0}]}')
        self.assert_refused('nothing is named "moon"', "remove", "moon")
        self.assert_refused("must be finite", "place", "ball", "nan", "0")
        self.assert_fails(2, "VY", *self.command("place", "ball", "0", "0", "1"))


def file_limit(soft: int, hard: int) -> dict[str, Any]:
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))}


class Swarming(VerbTest):
    def swarm(self, *arguments: str, **options: Any) -> dict[str, Any]:
        result = run(*self.command("swarm", *arguments), **options)  # It reports its progress on standard error.
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def test_each_bot_pushes_a_free_body_gently_once_a_second(self) -> None:
        figures = self.swarm("--clients", "20", "--seconds", "2")
        self.assertEqual([figures[key] for key in ("connected", "commands", "failed_commands")], [20, 40, 0])
        self.assertGreater(figures["min_snapshots_per_second"], 0)
        self.assertTrue(0 < figures["command_ms_p50"] <= figures["command_ms_p99"], figures)
        ball = self.bodies()["ball"]
        self.assertNotEqual(ball["position"], [0, 0])
        self.assertLessEqual(abs(complex(*ball["velocity"])), 40 * 0.01)

    def test_a_world_with_nothing_to_push_is_only_watched(self) -> None:
        self.ask("remove", "ball")
        figures = self.swarm("--clients", "2", "--seconds", "0.2")
        self.assertEqual([figures[key] for key in ("connected", "commands", "command_ms_p99")], [2, 0, None])

    def test_the_file_limit_is_raised_or_explained(self) -> None:
        arguments = ["--clients", "40", "--seconds", "0.1"]
        self.assertEqual(self.swarm(*arguments, **file_limit(32, 512))["connected"], 40)
        self.assert_fails(2, "ulimit -Hn", *self.command("swarm", *arguments), **file_limit(32, 32))

    def test_bad_usage_and_a_missing_server_are_reported(self) -> None:
        self.assert_fails(2, "--clients", *self.command("swarm", "--clients", "0", "--seconds", "1"))
        self.stop()
        self.assert_fails(3, "cannot connect", *self.command("swarm", "--clients", "3", "--seconds", "1"))


if __name__ == "__main__":
    unittest.main()
