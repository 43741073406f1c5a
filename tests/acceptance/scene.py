"""Builds scene files, and measures their frames.

Vectors are complex numbers: x is the real part and y the imaginary part.
"""

import json
import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

G = 9.81  # m/s^2
DT = 1 / 60  # s, a tick at the default rate
Json = dict[str, Any]


@dataclass(frozen=True)
class Frame:
    tick: int
    x: list[complex]
    v: list[complex]


def xy(z: complex) -> list[float]:
    return [z.real, z.imag]


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def name_of(body: int) -> str:
    return f"b{body}"


def wrap(body: int, turn: str | None = None) -> Json:
    """An entry of a string's `over`. An eye needs no turn."""
    return {"body": name_of(body), **({"turn": turn} if turn else {})}


def tie(a: int, b: int, length: float, **more: Any) -> Json:
    return {"a": name_of(a), "b": name_of(b), "length": length, **more}


class Scene:
    """Builds a scene file; bodies are referred to by the index that `body` returns."""

    def __init__(self, gravity: complex = -G * 1j, tick_rate: int = 60) -> None:
        self.gravity = complex(gravity)
        self.tick_rate = tick_rate
        self.bodies: list[Json] = []
        self.strings: list[Json] = []
        self.rods: list[Json] = []
        self.springs: list[Json] = []
        self.walls: list[Json] = []

    def body(self, x: complex, v: complex = 0, radius: float = 0.1, mass: float = 1, **more: Any) -> int:
        index = len(self.bodies)
        self.bodies.append(
            {"name": name_of(index), "position": xy(x), "velocity": xy(v), "radius": radius, "mass": mass, **more}
        )
        return index

    def anchor(self, x: complex, **more: Any) -> int:
        return self.body(x, radius=0, fixed=True, **more)

    def string(self, a: int, b: int, length: float, **more: Any) -> None:
        self.strings.append(tie(a, b, length, **more))

    def rod(self, a: int, b: int, length: float) -> None:
        self.rods.append(tie(a, b, length))

    def spring(self, a: int, b: int, length: float, stiffness: float, damping: float = 0) -> None:
        self.springs.append(tie(a, b, length, stiffness=stiffness, damping=damping))

    def wall(self, a: complex, b: complex, **more: Any) -> None:
        self.walls.append({"a": xy(a), "b": xy(b), **more})

    def arc(self, a: complex, through: complex, b: complex) -> None:
        self.wall(a, b, through=xy(through))

    def box(self, width: float, height: float) -> None:
        corners = [0j, complex(width, 0), complex(width, height), complex(0, height)]
        for i in range(4):
            self.wall(corners[i], corners[(i + 1) % 4])

    def text(self) -> str:
        return json.dumps(
            {
                "gravity": xy(self.gravity),
                "tick_rate": self.tick_rate,
                "bodies": self.bodies,
                "strings": self.strings,
                "walls": self.walls,
                # Left out when empty, so that a release without these parts can still be timed.
                **{key: parts for key, parts in (("rods", self.rods), ("springs", self.springs)) if parts},
            }
        )

    def energy(self, frame: Frame) -> float:
        return sum(
            b["mass"] * (abs(v) ** 2 / 2 - dot(self.gravity, x))
            for b, x, v in zip(self.bodies, frame.x, frame.v, strict=True)
            if not b.get("fixed")
        )

    def energy_drift(self, frames: list[Frame]) -> float:
        start = self.energy(frames[0])
        return max(abs(self.energy(f) - start) for f in frames)

    def energy_gain(self, frames: list[Frame]) -> float:
        return max(self.energy(f) for f in frames) - self.energy(frames[0])

    def stretch(self, frame: Frame) -> float:
        """The most that any string exceeds its length by, as a share of that length."""
        return max(abs(frame.x[int(s["a"][1:])] - frame.x[int(s["b"][1:])]) / s["length"] - 1 for s in self.strings)

    def overlap(self, frame: Frame) -> float:
        """The deepest overlap of two bodies, as a share of the smaller radius."""
        radii = [b["radius"] for b in self.bodies]
        size = 2 * max(radii)
        cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        worst = 0.0
        for i, x in enumerate(frame.x):
            if radii[i] == 0:
                continue
            cx, cy = math.floor(x.real / size), math.floor(x.imag / size)
            for cell in [(cx + dx, cy + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]:
                for j in cells.get(cell, ()):
                    worst = max(worst, (radii[i] + radii[j] - abs(x - frame.x[j])) / min(radii[i], radii[j]))
            cells[cx, cy].append(i)
        return worst


def escaped(frame: Frame, width: float, height: float) -> int:
    return sum(not (0 < x.real < width and 0 < x.imag < height) for x in frame.x)
