"""The tensions, impulses and events that are reported."""

import math
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.mechanics import atwoods_machine
from acceptance.scene import G, Json, Scene, name_of


def events_in(lines: list[Json], kind: str) -> list[Json]:
    return [event for line in lines for event in line.get("events", []) if event["kind"] == kind]


def total_impulse(events: list[Json], part: str) -> float:
    """N s, over the events that name the part."""
    sides = ("body", "other_body", "string")
    return math.fsum(e["impulse"] for e in events if part in (e[side]["name"] for side in sides if side in e))


def blow_on_a_support(engine: Engine, rng: Random) -> list[Figure]:
    """A weight that falls 1 m to a dead stop reports all its momentum, even if a light knot or nut passes it on."""
    scene, mass = Scene(), rng.uniform(5, 20)
    knot = scene.body(-1j, mass=0.01)
    scene.string(scene.anchor(0), knot, 1)
    scene.string(knot, scene.body(-1.5j, mass=mass), 1.5, name="lower")
    scene.wall(9, 11)
    scene.body(10 + 0.1j, mass=0.1, restitution=0)
    hammer = name_of(scene.body(10 + 1.3j, mass=mass, restitution=0))
    lines, momentum = engine.readings(scene, 60, every=60), mass * math.sqrt(2 * G)
    return [
        Figure("snap error", abs(total_impulse(events_in(lines, "taut"), "lower") / momentum - 1), 0.02),
        Figure("impact error", abs(total_impulse(events_in(lines, "impact"), hammer) / momentum - 1), 0.02),
    ]


def short_snap(engine: Engine, rng: Random) -> list[Figure]:
    """The jerk that ends a fall of millimetres is reported as an impulse, and leaves no spike in the tension."""
    scene, mass, slack = Scene(), 100, rng.uniform(0.002, 0.005)
    scene.string(scene.anchor(0), scene.body(-1j, mass=mass), 1 + slack, name="cord")
    lines, momentum = engine.readings(scene, 10), mass * math.sqrt(2 * G * slack)
    peak = max(line["strings"][0]["tension"] for line in lines)
    return [
        Figure("impulse error", abs(total_impulse(events_in(lines, "taut"), "cord") / momentum - 1), 0.02),
        Figure("peak over the weight", peak / (mass * G) - 1, 0.02),
    ]


def shared_load(engine: Engine, rng: Random) -> list[Figure]:
    """The two like strings of a swing each carry half of its seat."""
    scene, mass = Scene(), rng.uniform(1, 50)
    seat = scene.body(-1j, radius=0.3, mass=mass)
    for side in (-0.2, 0.2):
        scene.string(scene.anchor(side), seat, 1, offset_b=[side, 0])
    return [Figure("tension error", max(abs(t / (mass * G / 2) - 1) for t in engine.tensions(scene, 60)), 0.02)]


def fast_whirl(engine: Engine, rng: Random) -> list[Figure]:
    """A string that turns some ten times in a tick still reads m v^2 / l."""
    scene, length, speed = Scene(gravity=0), 0.1, rng.uniform(300, 400)
    scene.string(scene.anchor(0), scene.body(length, 1j * speed, radius=0.01), length)
    return [Figure("tension error", abs(engine.tensions(scene, 60)[0] / (speed**2 / length) - 1), 0.02)]


def atwood_tension(engine: Engine, rng: Random) -> list[Figure]:
    """The string of Atwood's machine pulls with the harmonic mean of the two weights."""
    left, right = rng.uniform(1, 3), rng.uniform(0.5, 3)
    [tension] = engine.tensions(atwoods_machine(left, right, rng.uniform(0.2, 0.5)), 30)
    return [Figure("tension error", abs(tension / (2 * G / (1 / left + 1 / right)) - 1), 1e-5)]


def rest_within_a_tick(engine: Engine, rng: Random) -> list[Figure]:
    """A ball that a wall stops dead in its first tick still brings one `rest`."""
    scene = Scene(gravity=0)
    scene.wall(-1j, 1j)
    scene.body(rng.uniform(0.15, 0.25), -10, restitution=0)
    rests = events_in(engine.readings(scene, 300, every=300), "rest")
    return [Figure("rests missing or extra", abs(len(rests) - 1), 0)]


CASES: list[Case] = [blow_on_a_support, short_snap, shared_load, fast_whirl, atwood_tension, rest_within_a_tick]
