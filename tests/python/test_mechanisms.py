"""Routes, reels, rods, springs, arcs and drives."""

import math

from pytest import approx
from tautline import Batch, Drive, Reel, Route, Subscription, Vec2, Wrap


def body(name, x, y, **keys):
    return {"name": name, "position": [x, y], "radius": 0.05, **keys}


def test_a_state_has_a_long_route_and_a_reels_length(tautline_room):
    eyes = [body(f"eye{i}", i + 1, 0, radius=0, fixed=True) for i in range(255)]
    over = [{"body": eye["name"]} for eye in eyes] + [{"body": "wheel", "turn": "cw"}]
    host = tautline_room.start(
        {
            "bodies": [
                body("hook", 0, 0, fixed=True),
                *eyes,
                body("wheel", 256, -0.5, radius=0.5, fixed=True),
                body("load", 256.5, -3.5),
            ],
            "strings": [{"name": "cord", "a": "hook", "b": "load", "over": over, "reel": {"to": 1, "speed": 0.5}}],
        }
    )
    world = host.step(60)
    route = world.route("cord")
    assert [wrap.body for wrap in route.over] == list(range(2, 258))
    assert route.over[-1] == Wrap(257, "cw", approx(math.pi / 2))
    assert route.length == approx(256 + math.pi / 4 + 3 - 0.5)
    assert world.structure.string("cord").reel == Reel(to=1, speed=0.5)
    assert tautline_room.spectator().wait_for_tick(60).routes == world.routes


def test_a_string_is_heard_to_catch_and_leave(tautline_room):
    host = tautline_room.start(
        {
            "bodies": [body("hook", 0, 0, fixed=True), body("peg", 0.05, -0.5, fixed=True), body("bob", -0.6, -0.8)],
            "strings": [{"name": "cord", "a": "hook", "b": "bob", "wraps": True}],
        }
    )
    assert host.state().route("cord") == Route(approx(1))
    # It swings for about 0.5 s to the peg, and 0.75 s out and back.
    heard = [(event.kind, event.subject.name, event.other.name) for event in host.step(90).events]
    assert [one for one in heard if one[2]] == [("caught", "cord", "peg"), ("released", "cord", "peg")]


def test_rods_and_springs_are_added_read_set_and_removed(tautline_room):
    host = tautline_room.start({"gravity": [0, -10], "bodies": [body("pin", 0, 0, fixed=True)]})
    host.subscribe(Subscription(tensions=True))
    added = host.add(
        {
            "bodies": [body("top", 0, 1, mass=2), body("low", 0, -1.5)],
            "rods": [{"name": "post", "a": "pin", "b": "top"}],
            "springs": [{"name": "coil", "a": "pin", "b": "low", "length": 1, "stiffness": 20}],
        }
    )
    assert (added.rods, added.springs) == ((1,), (1,))
    parts = host.step().structure
    host.wait_until(lambda _: (readings := host.readings()) is not None and readings.tick == 1)
    assert host.readings().rod_tensions == {1: approx(-20, abs=1e-3)}
    assert host.readings().spring_tensions == {1: approx(10, abs=1e-3)}

    host.apply(Batch().set(parts.spring("coil"), {"stiffness": 7}).remove(parts.rod("post")))
    parts = host.state().structure
    assert (parts.spring(1).stiffness, parts.rods) == (7, {})


def test_arcs_and_drives_are_in_the_structure(tautline_room):
    host = tautline_room.start(
        {
            "bodies": [body("crank", 1, 2, fixed=True, drive={"frequency": 2, "sine": [3, 0]})],
            "walls": [{"a": [-1, 1], "b": [1, 1], "through": [0, 0]}, {"a": [0, -1], "b": [1, -1]}],
        }
    )
    parts = host.state().structure
    assert parts.body("crank").drive == Drive(frequency=2, sine=Vec2(3, 0), origin=Vec2(1, 2))
    assert [wall.through for wall in parts.walls.values()] == [(0, 0), None]
