"""Has an earlier release store a varied folder, and checks that today's server finds in it what that release does.

earlier.sh runs this with the release's own Python package, which can speak to both servers.
"""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field

import pytest
import tautline
from tautline import Batch, Refused

RELEASED = os.environ["TAUTLINE_RELEASED_SERVER"]
TODAY = os.environ["TAUTLINE_SERVER_PROGRAM"]
PATIENCE = 120  # Seconds; only a failing test waits this long.

YARD = {
    "title": "Yard",
    "tick_rate": 50,
    "bounds": {"min": [-30, -10], "max": [30, 40]},
    "bodies": [
        {"name": "hook", "position": [0, 6], "radius": 0, "fixed": True},
        {"name": "bob", "position": [2, 6], "radius": 0.2, "mass": 3, "color": "#f2705f"},
        {"name": "crate", "position": [-4, 0.5], "friction": 0.6, "restitution": 0},
        {"name": "peg", "position": [-8, 2], "radius": 0.3, "fixed": True},
        {"position": [5, 3], "velocity": [-1, 0], "radius": 0.3, "drag": 0.1},
    ],
    "strings": [{"name": "cord", "a": "hook", "b": "bob"}],
    "ropes": [{"name": "tail", "a": "bob", "b": [4, 6], "beads": 5}],
    "walls": [{"name": "floor", "a": [-20, 0], "b": [20, 0]}],
    "zones": [{"name": "goal", "center": [3, 1], "radius": 1}],
}
PIECE = {
    "bodies": [
        {"name": "kite", "position": [-4, 4], "mass": 0.1, "force": [0, 2], "deceleration": 0.2, "color": "#123"},
        {"name": "stray", "position": [25, 5], "velocity": [4, 0]},  # It leaves the bounds.
    ],
    "strings": [
        {"name": "line", "a": "crate", "b": "kite", "length": 4, "restitution": 0.3, "offset_a": [0.1, 0.2]},
        {"a": "#4", "b": "kite", "length": 9},
    ],
    "ropes": [
        {"name": "chain", "a": "peg", "b": [-11, 3], "beads": 8, "bead_mass": 0.2, "friction": 0.1},
        {"name": "slack", "a": "hook", "b": "peg", "beads": 4, "length": 11, "color": "#00ff00"},
    ],
    "walls": [{"name": "ramp", "a": [6, 0], "b": [10, 2], "friction": 0.2}],
    "zones": [{"name": "pen", "min": [-6, 0], "max": [-2, 2]}, {"center": [0, 3], "radius": 0.5}],
}


@dataclass
class Landmarks:
    """What there is to go back to in a room."""

    ticks: list[int] = field(default_factory=list)
    states: list[str] = field(default_factory=list)


def every_edit(host):
    """Yields after each, so that the world can move between them."""
    yield host.add(PIECE)
    yield host.push("bob", (0.1, 7))
    yield host.place("crate", (-3, 2), (1, 0))
    yield host.place("peg", (-7.5, 2.5))
    yield host.set_force("bob", (1.5, 0))
    yield host.set_gravity((0.3, -9))
    yield host.set("bob", {"mass": 5, "radius": 0.25, "friction": 0.3, "color": "#102030"})
    yield host.set("kite", {"name": "flag", "position": [-3, 3], "velocity": [0, 1], "drag": 0.5})
    yield host.set("crate", {"fixed": True})
    yield host.set("crate", {"fixed": False})
    yield host.set("line", {"length": 3, "offset_b": [0, -0.1], "restitution": 0})
    yield host.set("ramp", {"b": [10, 3], "restitution": 0.2})
    yield host.set("goal", {"radius": 2})
    yield host.set("pen", {"max": [-1, 3]})
    yield host.cut("chain.link4")
    yield host.remove("tail.bead3")
    yield host.remove("slack")
    yield host.remove("line")
    yield host.remove(5)
    yield host.remove("ramp")
    yield host.remove("pen")
    ball = {"bodies": [{"name": "ball", "position": [1, 9]}], "strings": [{"name": "lead", "a": "ball", "b": "flag"}]}
    yield host.apply(Batch().add(ball).set("ball", {"mass": 2}).push("ball", (1, 1)).set_force("flag", (0, 0)))
    with pytest.raises(Refused):
        host.apply(Batch().add({"bodies": [{"name": "never", "position": [9, 9]}]}).push("hook", (1, 0)))
    yield host.apply(Batch().cut("lead").remove("flag").add({"bodies": [{"name": "flag", "position": [8, 8]}]}))
    yield host.step(3, Batch().place("ball", (0, 12)).set_gravity((0, -9.81)).cut("cord"))


def edit_and_save(host, landmarks):
    for count, receipt in enumerate(every_edit(host)):
        landmarks.ticks.append(receipt.tick)
        host.step(37 * (count % 4))  # Some edits share a tick, and checkpoints fall between others.
        if count % 8 == 3:
            landmarks.states.append(f"after {count} edits")
            host.save(landmarks.states[-1])


def fill(server):
    """Returns the landmarks of each room that it leaves."""
    rooms = {name: Landmarks() for name in ("main", "rewound", "restored", "copy", "loaded", "paused")}
    hosts = {"main": server.join("host")}

    def create(name, *scene, **options):
        hosts["main"].create_room(name, *scene, **options)
        hosts[name] = server.join("host", room=name)
        return hosts[name]

    host = hosts["main"]
    edit_and_save(host, rooms["main"])
    host.set_rules({"max_impulse": 3, "players_build": False, "max_bodies": 500})
    ann = server.join(name="ann")
    host.give("ball", ann.me())
    for hand, target in ((ann, (2, 9)), (ann, (-2, 5)), (host, (4, 4))):
        hand.grab("ball" if hand is ann else "bob", target)
        rooms["main"].ticks.append(host.step(40).tick - 10)
    ann.let_go()
    host.step(20)  # The host's hand still holds on when the server ends.

    host = create("rewound", YARD, manual_clock=True)
    edit_and_save(host, rooms["rewound"])
    host.rewind(rooms["rewound"].ticks[10], keep_commands=True)
    host.remove("chain")
    host.add({"bodies": [{"name": "late", "position": [0, 20]}]})
    end = host.step(600).tick
    rooms["rewound"].ticks[11:] = [end - 590, end - 1]
    host.rewind(end - 100)

    host = create("restored", YARD, manual_clock=True, rules={"frozen": True})
    edit_and_save(host, rooms["restored"])
    host.reset()
    host.step(10)
    start = host.restore(rooms["restored"].states[1]).tick
    host.add({"walls": [{"a": [0, 1], "b": [1, 1]}]})
    host.step(90)
    rooms["restored"].ticks = [start, start + 45]

    host = create("copy", copy_of="main")
    rooms["copy"].ticks.append(host.push("crate", (2, 2)).tick)
    host.step(30)

    host = create("loaded", "billiards", manual_clock=True)
    host.step(200)
    host.save("break")
    host.load("playground")
    host.push("ball", (2, 1))
    host.step(700)
    rooms["loaded"] = Landmarks([0, 350, 650], ["break"])

    host = create("paused", "pendulum", manual_clock=False)
    host.set_speed(0.5)
    host.grab("bob", (-1, 1))
    host.wait_for_tick(host.push("looper", (1, 1)).tick + 5)
    host.let_go()
    rooms["paused"].ticks.append(host.pause().tick - 2)

    create("closed", "cradle")
    hosts["main"].close_room("closed")
    return rooms


def serve(program, data):
    return tautline.launch(YARD, data=data, program=program, timeout=PATIENCE)


@dataclass
class Sight:
    """What is seen of a room. Its motion follows from the solver's version, unless the folder holds that very tick."""

    facts: object
    motion: object = None


def without_motion(scene):
    """A string that was added with no length took it from where its ends were."""
    moving = ("position", "velocity", "length")
    return scene | {
        kind: [{key: part[key] for key in part if key not in moving} for part in scene.get(kind, [])]
        for kind in ("bodies", "strings")
    }


def look(host):
    host.timeout = PATIENCE
    world, room, scene = host.state(), host.room(), json.loads(host.export_scene())
    facts = world.tick, world.time, without_motion(scene), room.rules, room.clock, room.owners, room.grabs
    return Sight(facts, (world.motions, scene))


def replay(program, data, room, warnings):
    flags = ["--room", room, "--every", "5", "--events", "--tensions", "--energy"]
    done = subprocess.run([program, "replay", data, *flags], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0
    warnings.update(done.stderr.splitlines())
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    return Sight([line["tick"] for line in lines], lines)


def explore(program, data, rooms):
    """Returns what `program` finds in the folder and makes of it from there, by what was asked, and its warnings."""
    warnings = set()
    found = {(name, "replay"): replay(program, data, name, warnings) for name in rooms}
    with serve(program, data) as server:
        found["all", "rooms"] = Sight([(room.name, room.tick, room.bodies) for room in server.join("host").rooms()])
        for name, landmarks in rooms.items():
            host = server.join("host", room=name)
            found[name, "as opened"] = look(host)
            end = host.state().tick
            for tick in (*landmarks.ticks, end):
                for keep_commands in (False, True):
                    host.rewind(tick, keep_commands)
                    found[name, "rewound to", tick, keep_commands] = look(host)
            found[name, "new body"] = Sight(host.add({"bodies": [{"position": [7, 30]}]}).bodies)
            host.step(60)
            found[name, "stepped on"] = look(host)
            found[name, "new wall"] = Sight(host.add({"walls": [{"a": [6, 25], "b": [8, 26]}]}).walls)
            # A new wall wakes every body in release 0.1.0, but today only those it touches. Gravity wakes all in both.
            host.set_gravity((0.1, -9.7))
            host.step(60)
            found[name, "woken and stepped on"] = look(host)
    with serve(program, data) as server:  # The folder now has records of both servers.
        for name, landmarks in rooms.items():
            host = server.join("host", room=name)
            found[name, "as opened again"] = look(host)
            for state in landmarks.states:
                host.restore(state)
                found[name, "restored", state] = look(host)
                host.step(20)
                found[name, "stepped from", state] = look(host)
            host.reset()
            found[name, "reset"] = look(host)
            host.step(20)
            found[name, "stepped from the start"] = look(host)
    return found | {(name, "replay afterwards"): replay(program, data, name, warnings) for name in rooms}, warnings


@pytest.mark.parametrize("killed", [False, True], ids=["stopped", "killed"])
def test_todays_server_finds_what_the_release_does(tmp_path, killed):
    with serve(RELEASED, tmp_path / "released") as server:
        rooms = fill(server)
        if killed:
            server.process.kill()
        else:
            server.process.terminate()
        server.process.wait(PATIENCE)
    shutil.copytree(tmp_path / "released", tmp_path / "today")

    expected, _ = explore(RELEASED, tmp_path / "released", rooms)
    found, warnings = explore(TODAY, tmp_path / "today", rooms)
    assert sorted(name for name, *_ in expected["all", "rooms"].facts) == sorted(rooms)
    assert all("another version of the solver" in warning for warning in warnings)
    stored = ("restored", "reset") if killed else ("restored", "reset", "as opened")
    for question, answer in expected.items():
        assert found[question].facts == answer.facts, question
        if not warnings or question[1] in stored:
            assert found[question].motion == answer.motion, question
