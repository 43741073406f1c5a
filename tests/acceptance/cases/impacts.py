"""Circles that strike each other and walls."""

import math
from cmath import rect
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure, errors
from acceptance.mechanics import after_impact, direction
from acceptance.scene import DT, Frame, G, Scene


def impacts(engine: Engine, rng: Random, closing: tuple[float, float], ticks: int, spacing: float) -> list[Figure]:
    scene, expected = Scene(gravity=0), {}
    for i in range(100):
        axis, e = direction(rng, i % 20), rng.choice([0, 1, rng.random(), rng.random()])
        ma, mb, ra, rb = (
            10 ** rng.uniform(-2, 2),
            10 ** rng.uniform(-2, 2),
            rng.uniform(0.05, 0.3),
            rng.uniform(0.05, 0.3),
        )
        vb = rng.choice([0, 2j * axis, rect(2, rng.uniform(0, math.tau))])
        va = vb + axis * rng.uniform(*closing) * complex(1, rng.choice([0, rng.uniform(-1, 1)]))
        hit, end = rng.uniform(0.2, 0.8) * ticks * DT, ticks * DT
        xa = complex(i % 10 - 5, i // 10 - 5) * spacing
        xb = xa + (ra + rb) * axis
        wa, wb = after_impact(ma, va, mb, vb, axis, e)
        expected[scene.body(xa - va * hit, va, ra, ma, restitution=e)] = xa + wa * (end - hit), wa
        expected[scene.body(xb - vb * hit, vb, rb, mb, restitution=1)] = xb + wb * (end - hit), wb
    return errors(engine.last(scene, ticks), expected, 1e-6)


def worked_example(engine: Engine, _: Random) -> list[Figure]:
    """Equal masses at (1,1) and (2,2) with e = 1 trade the velocities (5,5) and (1,1)."""
    scene = Scene(gravity=0)
    scene.body(1 + 1j, 5 + 5j, radius=0.5, restitution=1)
    scene.body(2 + 2j, 1 + 1j, radius=0.5, restitution=1)
    hit = (math.sqrt(2) - 1) / (4 * math.sqrt(2))
    path = {0: (1 + 1j, 5 + 5j, 1 + 1j), 1: (2 + 2j, 1 + 1j, 5 + 5j)}
    return errors(engine.last(scene, 60), {i: (x + v * hit + w * (1 - hit), w) for i, (x, v, w) in path.items()}, 1e-6)


def oblique_impacts(engine: Engine, rng: Random) -> list[Figure]:
    """Any masses, radii, angle and restitution, resolved at the instant of contact."""
    return impacts(engine, rng, closing=(0.5, 8), ticks=30, spacing=30)


def bullets(engine: Engine, rng: Random) -> list[Figure]:
    """The same for bodies that cross many diameters in one tick."""
    return impacts(engine, rng, closing=(100, 600), ticks=2, spacing=100)


def materials(engine: Engine, rng: Random) -> list[Figure]:
    """A contact takes the smaller restitution and the smaller friction, and friction acts during an impact."""
    scene, e, mu = Scene(gravity=0), rng.uniform(0.3, 0.7), rng.uniform(0.1, 0.3)
    scene.wall(-5, 5, restitution=e, friction=0.9)
    scene.body(1.1j, 3 - 2j, restitution=0.8, friction=mu)
    scene.body(9j - 0.7, 1, restitution=0.8)
    scene.body(9j, restitution=e)
    scene.wall(15, 25, friction=mu)
    scene.body(20 + 1.1j, 3 - 2j, restitution=e, friction=0.9)
    scene.body(39.3 - 0.5j, 1 + 1j, restitution=e, friction=0.9)
    scene.body(40, restitution=e, friction=mu)
    kick = (1 + e) / 2 * complex(1, mu)
    skid, left, sent = complex(3 - 2 * mu * (1 + e), 2 * e), (1 - e) / 2, (1 + e) / 2
    return errors(
        engine.last(scene, 60),
        {
            0: (1.5 + 0.1j + skid / 2, skid),
            1: (9j - 0.2 + left / 2, left),
            2: (9j + sent / 2, sent),
            3: (21.5 + 0.1j + skid / 2, skid),
            5: (40 + kick / 2, kick),
        },
        1e-6,
    )


def small_print(engine: Engine, _: Random) -> list[Figure]:
    """Defaults apply, tied bodies still collide, and point masses and strings touch nothing."""
    scene = Scene(gravity=0)
    scene.bodies += [{"name": "b0", "position": [-1.5, 0], "velocity": [1, 0]}, {"name": "b1", "position": [0, 0]}]
    scene.strings.append({"a": "b0", "b": "b1"})
    scene.body(-0.75 - 1j, 20j, radius=0.01)
    scene.wall(9 + 1j, 11 + 1j)
    scene.body(10, fixed=True)
    scene.body(10 - 1j, 3j, radius=0)
    return errors(engine.last(scene, 120), {0: (-0.5, 0.5), 1: (1, 0.5), 2: (-0.75 + 39j, 20j), 4: (10 + 5j, 3j)}, 1e-6)


def corners(engine: Engine, rng: Random) -> list[Figure]:
    """Shots dead into a corner, from against a cushion, at the joint of two walls and at a wall's end."""
    scene, fast, turn = Scene(gravity=0), rng.uniform(100, 600), rect(1, rng.choice([0, rng.uniform(0, math.tau)]))
    for a, b in [(0, 5), (0, 5j), (20, 25), (25, 30), (40, 40 - 5j)]:
        scene.wall(a * turn, b * turn)
    glance = rect(1, math.radians(120))
    shots = [
        (1.1 + 1.1j, -2 - 2j, 1.1 + 1.1j, 2 + 2j),
        (0.1 + 3j, -2, 2.1 + 3j, 2),
        (25 + 1.1j, -fast * 1j, 25 + (fast - 0.9) * 1j, fast * 1j),
        (39.5 - math.sqrt(0.0075) + 0.05j, 1, 40 - math.sqrt(0.0075) + 0.05j + glance / 2, glance),
    ]
    expected = {scene.body(x * turn, v * turn, restitution=1): (end * turn, w * turn) for x, v, end, w in shots}
    return errors(engine.last(scene, 60), expected, 1e-6)


def simultaneous(engine: Engine, rng: Random) -> list[Figure]:
    """A ball that meets two at once favours neither, and a straight break spreads a rack as a mirror image."""
    split, side = Scene(gravity=0), rect(1, math.radians(30))
    split.body(-0.5, 1, restitution=1)
    split.body(0.2 * side, restitution=1)
    split.body(0.2 / side, restitution=1)
    v = engine.last(split, 60).v
    sent = 0.4 * math.sqrt(3)
    rack, r = Scene(gravity=0), 0.028575
    rack.body(-1, rng.uniform(5, 10), r, restitution=1)
    places = [(row, k) for row in range(5) for k in range(row + 1)]
    for row, k in rng.sample(places, 15):
        rack.body(r * complex(row * math.sqrt(3), 2 * k - row), radius=r, restitution=1)
    frames = engine.run(rack, 30)
    spread = frames[-1].x
    return [
        Figure("split error m/s", max(abs(v[0] + 0.2), abs(v[1] - sent * side), abs(v[2] - sent / side)), 1e-6),
        Figure("lopsided by m", max(min(abs(x - y.conjugate()) for y in spread) for x in spread), 1e-4),
        Figure("energy drift", rack.energy_drift(frames) / rack.energy(frames[0]), 1e-6),
    ]


def slow_cushion(engine: Engine, rng: Random) -> list[Figure]:
    """With nothing pressing it to the wall, a ball rebounds however slowly it arrives."""
    scene, speed = Scene(gravity=0), rng.uniform(0.005, 0.02)
    scene.wall(-5, 5)
    scene.body(1j * (0.1 + speed), complex(0.3, -speed), restitution=0.9)
    return errors(engine.last(scene, 120), {0: (complex(0.6, 0.1 + 0.9 * speed), complex(0.3, 0.9 * speed))}, 1e-6)


def bouncing(engine: Engine, rng: Random) -> list[Figure]:
    """With e = 1 a ball keeps its height for ever; with e = 0.8 it keeps 64% a bounce, then lies still."""
    scene, height = Scene(), rng.uniform(1, 4)
    scene.wall(-5, 5)
    scene.body(-1 + 1j * (height + 0.1), restitution=1)
    scene.body(1 + 1j * (height + 0.1), restitution=0.8)
    frames = engine.run(scene, 3600)

    def peak(frame: Frame, i: int) -> float:
        return (frame.x[i].imag - 0.1 + frame.v[i].imag ** 2 / (2 * G)) / height

    second_arc = frames[round(1.8 * math.sqrt(2 * height / G) / DT)]
    return [
        Figure("elastic height error", max(abs(peak(f, 0) - 1) for f in frames), 1e-6),
        Figure("rebound height error", abs(peak(second_arc, 1) - 0.64), 1e-6),
        Figure("rest offset m", abs(frames[-1].x[1] - (1 + 0.1j)), 1e-3),
        Figure("rest speed m/s", abs(frames[-1].v[1]), 1e-4),
    ]


CASES: list[Case] = [
    worked_example,
    oblique_impacts,
    bullets,
    materials,
    small_print,
    corners,
    simultaneous,
    slow_cushion,
    bouncing,
]
