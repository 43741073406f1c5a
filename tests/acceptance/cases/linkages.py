"""Rods and springs."""

import math
from cmath import exp
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.mechanics import hanging, measured_period, pendulum_period
from acceptance.scene import DT, Frame, G, Scene


def rod_pendulum(engine: Engine, rng: Random) -> list[Figure]:
    """A rod holds its bob up where a string would go slack, so a swing from near the top has the exact period."""
    scene, angle = Scene(), rng.uniform(2.6, 3)
    bob = scene.body(hanging(1, angle))
    scene.rod(scene.anchor(0), bob, 1)
    frames = engine.run(scene, 3600)
    period = measured_period([f.x[bob].real for f in frames])
    return [
        Figure("period error", abs(period / pendulum_period(1, angle) - 1), 1e-3),
        Figure("length error m", max(abs(abs(f.x[bob]) - 1) for f in frames), 1e-5),
        Figure("energy drift", scene.energy_drift(frames) / (2 * G), 1e-3),
    ]


def warren_truss(engine: Engine, rng: Random) -> list[Figure]:
    """Its chords carry the bending moment over its height, and its diagonals the shear."""
    scene, bays, height, load = Scene(gravity=0), 5, rng.uniform(0.6, 1.2), rng.uniform(10, 1000)
    loaded, diagonal = rng.randrange(1, bays), math.hypot(0.5, height)
    joints = [scene.anchor(0)]  # They zigzag between the chords, half a metre along at a time.
    for i in range(1, 2 * bays + 1):
        joints.append(scene.body(complex(i / 2, i % 2 * height), force=[0, -load * (i == 2 * loaded)]))

    def moment(i: int) -> float:
        return load * (i / 2 * (1 - loaded / bays) - max(0, i / 2 - loaded))

    due = []
    for i in range(1, 2 * bays + 1):
        sign = 1 if i % 2 else -1  # The chord across from an upper joint is the lower one, which is pulled.
        scene.rod(joints[i - 1], joints[i], diagonal)
        due.append(-sign * 2 * (moment(i) - moment(i - 1)) * diagonal / height)
        if i < 2 * bays:
            scene.rod(joints[i - 1], joints[i + 1], 1)
            due.append(sign * moment(i) / height)
    scene.rod(joints[-1], scene.anchor(bays - 1j), 1)  # As a roller does, it pushes straight up.
    due.append(-load * loaded / bays)
    read = engine.tensions(scene, 60, "rods")
    return [Figure("force error", max(abs(a - b) for a, b in zip(read, due, strict=True)) / load, 1e-3)]


def damped_spring(engine: Engine, rng: Random) -> list[Figure]:
    """Let go from rest, the stretch is the real part of a decaying exponential."""
    scene, stiffness, damping = Scene(gravity=0), rng.uniform(10, 60), rng.uniform(0.1, 0.5)
    weight = scene.body(1.3)
    scene.spring(scene.anchor(0), weight, 1, stiffness, damping)
    root = complex(-damping / 2, math.sqrt(stiffness - damping**2 / 4))
    amplitude = 0.3 * complex(1, root.real / root.imag)
    misses = (f.x[weight] - 1 - (amplitude * exp(root * f.tick * DT)).real for f in engine.run(scene, 600))
    return [Figure("position error m", max(map(abs, misses)), 1e-3)]


def stiff_spring(engine: Engine, rng: Random) -> list[Figure]:
    """A spring that rings about once in a tick keeps its energy."""
    scene, stiffness, stretch = Scene(gravity=0), 1e5, rng.uniform(0.01, 0.02)
    weight = scene.body(1 + stretch, radius=0)
    scene.spring(scene.anchor(0), weight, 1, stiffness)
    shares = (
        (abs(f.v[weight]) ** 2 / stiffness + (f.x[weight].real - 1) ** 2) / stretch**2 for f in engine.run(scene, 600)
    )
    return [Figure("energy drift", max(abs(share - 1) for share in shares), 0.02)]


def beats(engine: Engine, rng: Random) -> list[Figure]:
    """Two like oscillators and a weak spring between them move as the sum of two modes, in step and opposed."""
    scene, stiffness, coupling = Scene(gravity=0), rng.uniform(10, 30), rng.uniform(1, 3)
    left, right = scene.body(1.2), scene.body(2)
    scene.spring(scene.anchor(0), left, 1, stiffness)
    scene.spring(left, right, 1, coupling)
    scene.spring(right, scene.anchor(3), 1, stiffness)

    def miss(frame: Frame) -> float:
        in_step, opposed = (0.1 * math.cos(math.sqrt(stiffness + k) * frame.tick * DT) for k in (0, 2 * coupling))
        return max(abs(frame.x[left] - 1 - in_step - opposed), abs(frame.x[right] - 2 - in_step + opposed))

    return [Figure("position error m", max(map(miss, engine.run(scene, 600))), 1e-3)]


def swinging_spring(engine: Engine, rng: Random) -> list[Figure]:
    """A spring that bounces twice as fast as it swings turns a swing into a bounce (Vitt and Gorelik, 1933).

    To first order in the angle a, the swing's share of the energy is sech^2(3 a w t / 8).
    """
    scene, angle, w = Scene(), rng.uniform(0.015, 0.025), math.sqrt(G)
    bob = scene.body(-1j, angle * w)
    scene.spring(scene.anchor(0), bob, 0.75, 4 * G)

    def miss(frame: Frame) -> float:
        share = (frame.x[bob].real ** 2 + (frame.v[bob].real / w) ** 2) / angle**2
        return abs(share - math.cosh(3 * angle * w * frame.tick * DT / 8) ** -2)

    return [Figure("error in the swing's share", max(map(miss, engine.run(scene, 3600, every=10))), 2 * angle)]


CASES: list[Case] = [rod_pendulum, warren_truss, damped_spring, stiff_spring, beats, swinging_spring]
