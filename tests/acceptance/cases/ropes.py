"""Strings joined into ropes, nets and hubs."""

import math
from cmath import rect
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.scene import G, Scene


def wrecking_ball(engine: Engine, rng: Random) -> list[Figure]:
    """Twenty light links carry a ball a thousand times a link's mass, swing after swing."""
    scene, out = Scene(), -1j * rect(1, math.radians(rng.uniform(60, 85)))
    scene.anchor(0)
    for i in range(1, 21):
        scene.string(i - 1, scene.body(0.25 * i * out, radius=0.05, mass=100 if i == 20 else 0.1), 0.25)
    rng.shuffle(scene.strings)  # a user ties them in any order, from either end
    for string in scene.strings[::2]:
        string["a"], string["b"] = string["b"], string["a"]
    frames = engine.run(scene, 1200)
    return [
        Figure("stretch", max(map(scene.stretch, frames)), 1e-3),
        Figure("energy drift", scene.energy_drift(frames) / (100 * G * 5 * (1 + out.imag)), 0.02),
    ]


def tightrope(engine: Engine, rng: Random) -> list[Figure]:
    """Pulled dead straight, a rope would need endless tension to carry a load: it gives a little and stays calm."""
    scene, load = Scene(), rng.randrange(3, 8)
    for i in range(11):
        scene.body(0.5 * i, radius=0, mass=10 if i == load else 0.5, fixed=i in (0, 10))
        if i:
            scene.string(i - 1, i, 0.5)
    frames = engine.run(scene, 600)
    return [
        Figure("stretch", max(map(scene.stretch, frames)), 0.01),
        Figure("top speed m/s", max(abs(v) for f in frames for v in f.v), 3),
    ]


def beads_in_a_box(engine: Engine, rng: Random) -> list[Figure]:
    """Strings and contacts together: ten necklaces dropped in a heap stay whole and come to rest."""
    scene = Scene()
    scene.box(5, 6)
    for i in range(200):
        scene.body(
            complex(0.25 + i % 20 * 0.23, 1 + i // 20 * 0.45),
            rect(1, rng.uniform(0, math.tau)),
            restitution=0.3,
            friction=0.4,
        )
        if i % 20:
            scene.string(i - 1, i, 0.25)
    frames = engine.run(scene, 900, every=3)
    return [
        Figure("stretch", max(map(scene.stretch, frames)), 0.02),
        Figure("overlap at rest", scene.overlap(frames[-1]), 0.03),
        Figure("speed at rest m/s", sorted(map(abs, frames[-1].v))[189], 2e-3),  # loose ends may swing on
        Figure("energy gained", scene.energy_gain(frames) / scene.energy(frames[0]), 1e-3),
    ]


def net(engine: Engine, rng: Random) -> list[Figure]:
    """A 15 by 15 mesh, whose strings form loops, swings from its top row and holds its shape."""
    scene, down = Scene(), -1j * rect(1, rng.uniform(0.5, 1))
    for i in range(225):
        x = 0.2 * (i % 15 + i // 15 * down)
        scene.body(x, rect(i >= 15, rng.uniform(0, math.tau)), radius=0, mass=0.1, fixed=i < 15)
        if i >= 15:
            scene.string(i - 15, i, 0.2)
            if i % 15:
                scene.string(i - 1, i, 0.2)
    frames = engine.run(scene, 600, every=5)
    drop = 15 * 0.1 * G * 0.2 * 105 * (1 + down.imag)
    swing = max(sum(0.05 * abs(v) ** 2 for v in f.v) for f in frames[1:])
    return [
        Figure("stretch", max(map(scene.stretch, frames)), 0.02),
        Figure("energy gained", scene.energy_gain(frames) / drop, 1e-3),
        Figure("first swing's energy lost", 1 - swing / drop, 0.25),
    ]


def chandelier(engine: Engine, rng: Random) -> list[Figure]:
    """Strings that branch hold as well as a rope does: thirty weights fall from one light ring."""
    scene, turn = Scene(), rng.uniform(0.02, 0.08)
    ring = scene.body(-1j, radius=0.05, mass=0.1)
    scene.string(scene.anchor(0), ring, 1)
    for i in range(30):
        scene.string(ring, scene.body(-1j + rect(2, turn + i * math.tau / 30)), 2)
    frames = engine.run(scene, 600, every=2)
    return [
        Figure("stretch", max(map(scene.stretch, frames)), 0.02),
        Figure("energy gained", scene.energy_gain(frames) / (30 * G * 2), 1e-3),
    ]


def pulley(engine: Engine, rng: Random) -> list[Figure]:
    """Atwood's machine, a beaded rope over a smooth peg: M x'' = g (extra + 2 x bead / link)."""
    scene, extra, bead, r = Scene(), rng.uniform(0.3, 0.5), 0.05, 0.545
    link = 2 * r * math.sin(math.pi / 34)
    path = (
        [-r - 1j * link * k for k in range(20, 0, -1)]
        + [rect(r, math.pi * (1 - k / 17)) for k in range(18)]
        + [r - 1j * link * k for k in range(1, 21)]
    )
    masses = [10] + [bead] * (len(path) - 2) + [10 + extra]
    for i, (x, mass) in enumerate(zip(path, masses, strict=True)):
        scene.body(x, radius=0.045, mass=mass, restitution=0)
        if i:
            scene.string(i - 1, i, link)
    scene.body(0, radius=0.5, fixed=True)
    fall = extra * link / (2 * bead) * (math.cosh(3 * math.sqrt(2 * G * bead / link / sum(masses))) - 1)
    end = engine.last(scene, 180)
    return [
        Figure("fall error", abs((path[-1] - end.x[len(path) - 1]).imag / fall - 1), 0.02),
        Figure("stretch", scene.stretch(end), 1e-3),
    ]


CASES: list[Case] = [wrecking_ball, tightrope, beads_in_a_box, net, chandelier, pulley]
