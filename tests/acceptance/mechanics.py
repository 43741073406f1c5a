"""What the cases of several topics share."""

import math
from cmath import rect
from itertools import pairwise
from random import Random

from acceptance.scene import DT, G, Scene, dot, wrap


def direction(rng: Random, i: int) -> complex:
    """The four axes first, since formulas that divide by a component fail there."""
    return [1, 1j, -1, -1j][i] if i < 4 else rect(1, rng.uniform(0, math.tau))


def after_impact(ma: float, va: complex, mb: float, vb: complex, axis: complex, e: float) -> tuple[complex, complex]:
    """Along the axis the one-dimensional restitution formula holds; across it nothing changes."""
    ua, ub = dot(va, axis), dot(vb, axis)
    wa = ((ma - e * mb) * ua + (1 + e) * mb * ub) / (ma + mb)
    wb = ((mb - e * ma) * ub + (1 + e) * ma * ua) / (ma + mb)
    return va + (wa - ua) * axis, vb + (wb - ub) * axis


def hanging(length: float, angle: float) -> complex:
    """Where a bob is from its pivot, `angle` to the right of straight down."""
    return -1j * rect(length, angle)


def pendulum_period(length: float, amplitude: float) -> float:
    a, b = 1.0, math.cos(amplitude / 2)
    for _ in range(8):  # the arithmetic-geometric mean gives the elliptic integral
        a, b = (a + b) / 2, math.sqrt(a * b)
    return math.tau * math.sqrt(length / G) / a


def measured_period(values: list[float]) -> float:
    """The mean time between their falls through 0, given one for each tick."""
    passes = [(i + p / (p - q)) * DT for i, (p, q) in enumerate(pairwise(values)) if p > 0 >= q]
    return (passes[-1] - passes[0]) / (len(passes) - 1) if len(passes) > 1 else math.inf


def atwoods_machine(left: float, right: float, radius: float) -> Scene:
    """Bodies 0 and 1, of those masses, hang 6 m below a wheel at the origin."""
    scene = Scene()
    ends = scene.body(-radius - 6j, mass=left), scene.body(radius - 6j, mass=right)
    scene.string(*ends, 12 + math.pi * radius, over=[wrap(scene.body(0, radius=radius, fixed=True), "cw")])
    return scene
