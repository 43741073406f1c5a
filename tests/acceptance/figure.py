"""A case measures errors, and gives each its limit."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from acceptance.engine import Engine
from acceptance.scene import Frame

Expected = dict[int, tuple[complex, complex]]  # body -> position, velocity


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    limit: float

    @property
    def holds(self) -> bool:
        return self.value <= self.limit

    def __str__(self) -> str:
        return f"{self.what} {self.value:.2g} {'<=' if self.holds else 'OVER'} {self.limit:g}"


Case = Callable[[Engine, Random], list[Figure]]


def measure(case: Case, engine: Engine, seed: int) -> list[Figure]:
    """A case draws its own numbers, so that it is the same alone as among the others."""
    return case(engine, Random(f"{seed}/{case.__name__}"))


def errors(frame: Frame, expected: Expected, limit: float) -> list[Figure]:
    return [
        Figure("position error m", max(abs(frame.x[i] - x) for i, (x, _) in expected.items()), limit),
        Figure("velocity error m/s", max(abs(frame.v[i] - v) for i, (_, v) in expected.items()), limit),
    ]
