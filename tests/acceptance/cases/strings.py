"""Single strings, slack and taut."""

import math
from cmath import rect
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure, errors
from acceptance.mechanics import after_impact, direction, measured_period, pendulum_period
from acceptance.scene import DT, G, Scene, xy


def string_snaps(engine: Engine, rng: Random) -> list[Figure]:
    """A slack string does nothing; at full length it is an impact, against an anchor or between two masses."""
    scene, expected = Scene(gravity=0), {}
    for i in range(100):
        axis, e, length = direction(rng, i // 2 % 20), rng.uniform(0.3, 1), rng.uniform(2, 4)
        anchored, ma, mb = i % 2 == 0, 10 ** rng.uniform(-2, 2), 10 ** rng.uniform(-2, 2)
        va = 0j if anchored else rect(2, rng.uniform(0, math.tau))
        vb = va + axis * rng.uniform(1, 3) * complex(1, rng.choice([0, rng.uniform(-1, 1)]))
        wa, wb = after_impact(1e30 if anchored else ma, va, mb, vb, axis, e)
        offset = rng.choice([0, rect(0.05, rng.uniform(0, math.tau))])
        xa = complex(i % 10 - 5, i // 10 - 5) * 30
        xb, hit = xa + length * axis - offset, rng.uniform(0.15, 0.3)
        a = scene.anchor(xa) if anchored else scene.body(xa - va * hit, va, mass=ma)
        b = scene.body(xb - vb * hit, vb, mass=mb)
        if i % 4 < 2:
            scene.string(a, b, length, restitution=e, offset_b=xy(offset))
        else:
            scene.string(b, a, length, restitution=e, offset_a=xy(offset))
        expected[a], expected[b] = (xa + wa * (0.4 - hit), wa), (xb + wb * (0.4 - hit), wb)
    return errors(engine.last(scene, 24), expected, 1e-6)


def dead_snap(engine: Engine, rng: Random) -> list[Figure]:
    """Dropped on a slack string with e = 0, a bob keeps only its speed across the string, and swings on with that."""
    scene, out = Scene(), rng.uniform(0.4, 0.8)
    scene.string(scene.anchor(0), scene.body(out), 1)
    depth = math.sqrt(1 - out * out)
    highest = max(f.x[1].imag for f in engine.run(scene, 600)[60:])
    return [Figure("swing height error m", abs(highest + depth * (1 - out * out)), 2e-3)]


def pendulum(engine: Engine, rng: Random) -> list[Figure]:
    """A taut string does no work: ten minutes of swinging keep the energy and the exact period."""
    scene, length, angle = Scene(), rng.uniform(0.5, 2), math.radians(rng.uniform(40, 85))
    scene.string(scene.anchor(0), scene.body(-1j * rect(length, angle)), length)
    frames = engine.run(scene, 36000)
    measured, period = measured_period([f.x[1].real for f in frames]), pendulum_period(length, angle)
    return [
        Figure("energy drift", scene.energy_drift(frames) / (G * length * (1 - math.cos(angle))), 1e-3),
        Figure("period error", abs(measured / period - 1), 5e-4),
        Figure("stretch", max(map(scene.stretch, frames)), 1e-4),
    ]


def bola(engine: Engine, rng: Random) -> list[Figure]:
    """Two tied masses whirl about their drifting centre of mass without slowing."""
    scene, m, spin = Scene(gravity=0), rng.uniform(1.5, 5), rng.uniform(5, 15)
    scene.body(-m / (1 + m), 1 - 1j * spin * m / (1 + m))
    scene.body(1 / (1 + m), 1 + 1j * spin / (1 + m), mass=m)
    scene.string(0, 1, 1)
    end = engine.last(scene, 3600)
    return [
        Figure("spin lost", abs(abs(end.v[1] - end.v[0]) / spin - 1), 1e-4),
        Figure("centre of mass error m", abs((end.x[0] + m * end.x[1]) / (1 + m) - 60), 1e-6),
    ]


def slack_at_the_top(engine: Engine, rng: Random) -> list[Figure]:
    """Launched with v^2 = 3.5 g l, a bob leaves its circle 30 degrees above the pivot and falls on a parabola."""
    scene, length = Scene(), rng.uniform(1, 2)
    scene.string(scene.anchor(0), scene.body(-1j * length, math.sqrt(3.5 * G * length)), length)
    steps, top = 20000, math.radians(120)
    rise = sum(
        top / steps / math.sqrt(G / length * (1.5 + 2 * math.cos((k + 0.5) * top / steps))) for k in range(steps)
    )
    x0 = rect(length, math.radians(30))
    v0 = 1j * rect(math.sqrt(G * length / 2), math.radians(30))
    flight = [(f.x[1], f.tick * DT - rise) for f in engine.run(scene, 120)]
    landing = math.sqrt(6 * length / G)
    return [
        Figure("path error m", max(abs(x - x0 - v0 * t + 0.5j * G * t * t) for x, t in flight if 0 < t < landing), 5e-3)
    ]


def newtons_cradle(engine: Engine, rng: Random) -> list[Figure]:
    """As many balls fly out as fell in, and the middle one stays still, for half a minute."""
    figures = []
    for raised in (1, 2):
        scene, angle = Scene(), math.radians(rng.uniform(20, 45))
        for i in range(5):
            swing = -1j * rect(1, -angle if i < raised else 0)
            scene.string(scene.anchor(0.2 * i), scene.body(0.2 * i + swing, restitution=1), 1)
        frames = engine.run(scene, 1800)
        reach = max(f.x[9].real - 0.8 for f in frames[-240:])
        figures += [
            Figure(f"{raised} raised: reach error", abs(reach / math.sin(angle) - 1), 0.02),
            Figure("middle ball's travel m", max(abs(f.x[5].real - 0.4) for f in frames), 0.01),
        ]
    return figures


def double_pendulum(engine: Engine, rng: Random) -> list[Figure]:
    """Two elastic strings that keep going slack and taut lose and gain nothing in a minute."""
    scene, bend = Scene(), rect(1, rng.uniform(0, 0.5))
    scene.anchor(0)
    scene.string(0, scene.body(1, radius=0), 1, restitution=1)
    scene.string(1, scene.body(1 + bend, radius=0, mass=rng.uniform(0.5, 2)), 1, restitution=1)
    frames = engine.run(scene, 3600)
    hanging = -G * (1 + 2 * scene.bodies[2]["mass"])
    return [
        Figure("energy drift", scene.energy_drift(frames) / (scene.energy(frames[0]) - hanging), 0.01),
        Figure("stretch", max(map(scene.stretch, frames)), 1e-3),
    ]


CASES: list[Case] = [string_snaps, dead_snap, pendulum, bola, slack_at_the_top, newtons_cradle, double_pendulum]
