"""Points and vectors in the plane."""

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

Pair: TypeAlias = Iterable[float]
"""Any two numbers, such as a tuple, a Vec2 or an array."""


class Vec2(NamedTuple):
    """A tuple whose operators are those of a vector. y points up."""

    x: float
    y: float

    @property
    def length(self) -> float:
        return math.hypot(self.x, self.y)

    def __add__(self, other: Pair) -> "Vec2":  # type: ignore[override]
        x, y = other
        return Vec2(self.x + x, self.y + y)

    def __sub__(self, other: Pair) -> "Vec2":
        x, y = other
        return Vec2(self.x - x, self.y - y)

    def __rsub__(self, other: Pair) -> "Vec2":
        return -self + other

    def __mul__(self, factor: float) -> "Vec2":  # type: ignore[override]
        return Vec2(self.x * factor, self.y * factor)

    def __truediv__(self, divisor: float) -> "Vec2":
        return Vec2(self.x / divisor, self.y / divisor)

    def __neg__(self) -> "Vec2":
        return Vec2(-self.x, -self.y)

    def __radd__(self, other: Pair) -> "Vec2":
        return self + other

    def __rmul__(self, factor: float) -> "Vec2":  # type: ignore[override]
        return self * factor
