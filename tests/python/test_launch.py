"""Starting and stopping a server, directly and through the fixture."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest
import tautline
from tautline import LaunchError


def test_a_scene_is_a_name_a_path_or_a_dict(puck, tmp_path):
    file = tmp_path / "a puck.json"
    file.write_text(json.dumps(puck))
    for scene in [puck, file, str(file)]:
        with tautline.launch(scene) as server:
            assert server.join().latest().structure.body(1).name == "puck"
        assert server.process.returncode == 0
    with tautline.launch("cradle", clock="realtime") as server:
        assert server.join().wait_for_tick(1).structure.strings


def test_errors_carry_the_message_of_the_server(puck):
    with pytest.raises(LaunchError, match='no body is named "pukc"'):
        tautline.launch(puck | {"strings": [{"a": "puck", "b": "pukc"}]})
    with pytest.raises(LaunchError, match="-no-such-scene"):
        tautline.launch("-no-such-scene")
    with pytest.raises(LaunchError, match="--no-such-flag"):
        tautline.launch(flags=["--no-such-flag"])


def test_the_program_is_found_on_the_path(program, monkeypatch, tmp_path):
    monkeypatch.delenv("TAUTLINE_SERVER_PROGRAM")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LaunchError, match="TAUTLINE_SERVER_PROGRAM"):
        tautline.launch()
    (tmp_path / "tautline-server").symlink_to(os.path.abspath(program))
    with tautline.launch() as server:
        assert server.join("host").step().tick == 1


@pytest.mark.parametrize(
    ("script", "timeout", "complaint"),
    [("exec sleep 60", 0.1, "did not start within"), ("exit 7", 30, "status 7"), ("echo hi", 30, "in place of")],
)
def test_a_program_that_is_no_server(tmp_path, script, timeout, complaint):
    impostor = tmp_path / "impostor"
    impostor.write_text(f"#!/bin/sh\n{script}\n")
    impostor.chmod(0o755)
    with pytest.raises(LaunchError, match=complaint):
        tautline.launch(program=impostor, timeout=timeout)


def test_a_data_folder_brings_the_room_back(puck, tmp_path):
    with tautline.launch(puck, data=tmp_path) as server:
        before = server.join("host").step(9, tautline.Batch().push("puck", (1, 1)))
    with tautline.launch(data=tmp_path) as server:
        after = server.join().state()
    assert (after.tick, after.motions) == (9, before.motions)


def test_a_forgotten_server_stops_when_python_exits(child_environment):
    code = "import tautline; server = tautline.launch(); server.join(); print(server.process.pid)"
    pid = int(subprocess.check_output([sys.executable, "-c", code], env=child_environment, timeout=120))
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_server_outlives_ctrl_c_but_not_a_python_that_is_killed(child_environment):
    code = """
import os, signal, tautline
server = tautline.launch()
signal.signal(signal.SIGINT, lambda *_: None)
os.killpg(0, signal.SIGINT)
print(server.address, server.join("host").step(5).tick, flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], env=child_environment, process_group=0, **pipes) as child:
        address, tick = child.stdout.readline().decode().split()
        assert tick == "5"
        with tautline.connect(address, timeout=120) as client, pytest.raises(tautline.Disconnected, match="STOPPING"):
            child.kill()
            client.wait_for_tick(6)


def test_the_fixture_keeps_only_a_failed_room(child_environment, tmp_path):
    (tmp_path / "test_two.py").write_text(
        "def test_passes(tautline_room): assert tautline_room.start('cradle').step(3).tick == 3\n"
        "def test_fails(tautline_room): assert tautline_room.start('cradle').step(12).tick == 0\n"
    )
    environment = child_environment | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-p", "tautline.pytest_plugin", tmp_path]
    printed = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120).stdout
    assert "1 failed, 1 passed" in printed

    replay = shlex.split(re.search(r"^  (.* replay .*)$", printed, re.MULTILINE)[1])
    assert [str(folder) for folder in tmp_path.glob("tautline-test-*")] == [replay[-1]]
    assert json.loads(subprocess.check_output(replay, timeout=120).splitlines()[-1])["tick"] == 12
