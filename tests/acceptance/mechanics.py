"""What the cases of impacts and of strings share."""

import math
from cmath import rect
from random import Random

from acceptance.scene import dot


def direction(rng: Random, i: int) -> complex:
    """The four axes first, since formulas that divide by a component fail there."""
    return [1, 1j, -1, -1j][i] if i < 4 else rect(1, rng.uniform(0, math.tau))


def after_impact(ma: float, va: complex, mb: float, vb: complex, axis: complex, e: float) -> tuple[complex, complex]:
    """Along the axis the one-dimensional restitution formula holds; across it nothing changes."""
    ua, ub = dot(va, axis), dot(vb, axis)
    wa = ((ma - e * mb) * ua + (1 + e) * mb * ub) / (ma + mb)
    wb = ((mb - e * ma) * ub + (1 + e) * ma * ua) / (ma + mb)
    return va + (wa - ua) * axis, vb + (wb - ub) * axis
