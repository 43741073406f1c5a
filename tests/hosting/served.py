"""Starts `tautline-server` and drives it with `tautline`, as a user does."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

SERVER = os.environ["TAUTLINE_SERVER_PROGRAM"]
CLIENT = os.environ["TAUTLINE_CLIENT_PROGRAM"]
PATIENCE = 60  # Seconds; only a failing test waits this long.

# Nothing moves until it is told to.
SPACE = {
    "title": "Space",
    "gravity": [0, 0],
    "bodies": [
        {"name": "ball", "position": [0, 0], "mass": 2},
        {"name": "moon", "position": [0, 100]},
        {"name": "peg", "position": [0, 105], "fixed": True},
    ],
    "strings": [{"name": "tether", "a": "peg", "b": "moon", "length": 50}],
}


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False, **options)


def body(state, name):
    return next(entry for entry in state["bodies"] if entry["name"] == name)


class ServedTest(unittest.TestCase):
    """Its methods speak to the server that was started last."""

    scene = SPACE  # What the file `self.space` holds.

    def setUp(self):
        self.enterContext(mock.patch.dict(os.environ))
        for secret in ("TAUTLINE_HOST_TOKEN", "TAUTLINE_PASSWORD", "TAUTLINE_KEY"):
            os.environ.pop(secret, None)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.space = self.folder / "space.json"
        self.space.write_text(json.dumps(self.scene))

    def start(self, *command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = self.enterContext(subprocess.Popen(command, **pipes))
        self.addCleanup(process.terminate)
        return process

    def serve(self, *arguments):
        self.server = self.start(SERVER, "serve", *arguments, "--port", "0", "--no-web", "--json")
        if not (ports := self.server.stdout.readline()):
            self.fail(self.server.stderr.read())
        self.port = json.loads(ports)["port"]
        self.token_file = Path(f"/tmp/tautline-{os.geteuid()}/{self.port}.token")

    def stop(self):
        """Returns the log."""
        self.server.terminate()
        log = self.server.communicate(timeout=PATIENCE)[1]
        self.assertEqual(self.server.returncode, 0, log)
        return log

    def kill(self):
        self.server.kill()
        self.server.wait(PATIENCE)

    @property
    def dial(self):
        return ["--server", f"localhost:{self.port}"]

    def command(self, verb, *arguments):
        return [CLIENT, verb, *self.dial, "--reconnect", "0", *map(str, arguments)]

    def output(self, *command):
        result = run(*command)
        self.assertEqual((result.returncode, result.stderr), (0, ""), command)
        return result.stdout

    def text(self, *words):
        return self.output(*self.command(*words))

    def ask(self, *words):
        return json.loads(self.text(*words))

    def lines(self, *words):
        return [json.loads(line) for line in self.text(*words).splitlines()]

    def rooms(self):
        return {room["name"]: room for room in self.lines("rooms", "--json")}

    def watch(self, *arguments):
        """Returns once it has joined."""
        watcher = self.start(*self.command("watch", *arguments))
        self.addCleanup(watcher.kill)
        self.assertIn("tick", watcher.stdout.readline())
        return watcher

    def watched(self, count, *arguments):
        """What a new watcher prints after its first line."""
        watcher = self.watch(*arguments)
        return [json.loads(watcher.stdout.readline()) for _ in range(count)]

    def assert_fails(self, status, words, *command, **options):
        result = run(*command, **options)
        self.assertEqual((result.returncode, result.stdout), (status, ""), (command, result.stderr))
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertIn(words, result.stderr)

    def assert_refused(self, words, *verb):
        self.assert_fails(1, words, *self.command(*verb))

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the condition never held")
            time.sleep(0.01)
