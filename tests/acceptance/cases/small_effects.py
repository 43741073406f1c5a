"""Weak forces, slow motion and light parts, which sleep or a heavy neighbour must not swallow."""

import math
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.mechanics import hanging
from acceptance.scene import DT, G, Scene


def held_by_cloth(engine: Engine, rng: Random) -> list[Figure]:
    """A cloth that holds each of a row of pucks with 3 N holds three against a push of under 9 N."""
    scene = Scene(gravity=0)
    scene.body(-0.4, deceleration=3, force=[rng.uniform(7, 8.5), 0])
    scene.body(-0.2, deceleration=3)
    last = scene.body(0, deceleration=3)
    return [Figure("travel m", abs(engine.last(scene, 3600).x[last]), 1e-3)]


def weak_push(engine: Engine, rng: Random) -> list[Figure]:
    """About a newton moves 200 kg over a smooth floor by a t^2 / 2."""
    scene, push = Scene(), rng.uniform(0.5, 1.6)
    scene.wall(-500, 500)
    pushed = scene.body(0.5j, radius=0.5, mass=100, force=[push, 0])
    scene.body(1 + 0.5j, radius=0.5, mass=100)
    travel = push / 200 * 60**2 / 2
    return [Figure("travel error", abs(engine.last(scene, 3600).x[pushed].real / travel - 1), 1e-3)]


def long_pendulum(engine: Engine, rng: Random) -> list[Figure]:
    """A swing of millimetres on 67 m of wire lingers at each end, and still comes back."""
    scene, length, reach = Scene(), 67, rng.uniform(0.002, 0.005)
    bob = scene.body(hanging(length, math.asin(reach / length)), radius=0.5)
    scene.string(scene.anchor(0), bob, length)
    w = math.sqrt(G / length)
    misses = (f.x[bob].real / reach - math.cos(w * f.tick * DT) for f in engine.run(scene, 2400, every=60))
    return [Figure("swing error", max(map(abs, misses)), 0.01)]


def light_rope_on_a_peg(engine: Engine, rng: Random) -> list[Figure]:
    """Forty beads that together weigh 0.4% of their bob have little energy to lose on a peg."""
    scene, angle, links = Scene(), rng.uniform(0.8, 0.9), 41
    scene.anchor(0)
    for i in range(1, links + 1):
        bead = scene.body(hanging(i / links, -angle), radius=0.01, mass=1e-4 if i < links else 1)
        scene.string(bead - 1, bead, 1 / links)
    scene.body(0.03 - 0.5j, radius=0.02, fixed=True)
    lost = scene.energy_drift(engine.run(scene, 480, every=480))
    return [Figure("loss in 8 s", lost / (G * (1 - math.cos(angle))), 0.1)]


CASES: list[Case] = [held_by_cloth, weak_push, long_pendulum, light_rope_on_a_peg]
