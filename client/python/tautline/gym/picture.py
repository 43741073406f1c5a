"""Draws a snapshot with no display. Points are complex numbers here."""

import cmath
import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ..world import Box, Rod, Snapshot, Spring, String, Wall

Picture = NDArray[np.uint8]
View = tuple[float, float, float, float]

LONGER_SIDE = 480  # px
_FINER = 2  # It is drawn this many times as large and then shrunk, which smooths the edges.
_BLOCK = 16  # px. Video encoders want sides that are multiples of this.
_ARC_STEP = 0.1  # rad

_BACKGROUND, _ZONE, _WALL, _FIXED = 0x171C26, 0x58C4A7, 0x8593AB, 0x66738A
_STRING, _ROD, _SPRING = 0xE9E2CF, 0xA9B6CC, 0x9FD0DD
_BODIES = (0xF2705F, 0xF5B84B, 0x5CC89C, 0x58A8F0, 0xA78BF0, 0xEE85B9)


def view_of(world: Snapshot) -> View:
    """All of a scene, with space for what is tied to swing."""
    structure = world.structure
    discs = [(_center(world, body.id), body.radius) for body in structure.bodies.values()]
    discs += [(point, 0) for wall in structure.walls.values() for point in _wall_points(wall)]
    for tie in _ties(world):
        discs += [(_center(world, end), tie.length) for end in (tie.a, tie.b) if structure.bodies[end].fixed]
    xs = [center.real + side * radius for center, radius in discs for side in (-1, 1)] or [0]
    ys = [center.imag + side * radius for center, radius in discs for side in (-1, 1)] or [0]
    margin = 0.1 * max(max(xs) - min(xs), max(ys) - min(ys)) or 1
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def draw(world: Snapshot, view: View) -> Picture:
    """An array of the shape (height, width, 3). `view` is left, bottom, right and top, in m."""
    canvas = _Canvas(view)
    structure = world.structure
    for zone in structure.zones.values():
        if isinstance(zone.shape, Box):
            (left, bottom), (right, top) = zone.shape
            corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
            outline = [complex(*corner) for corner in corners]
        else:
            outline = _arc(complex(*zone.shape.center), zone.shape.radius, 0, math.tau)
        canvas.line(outline, _color(zone.color, _ZONE), 1)
    for wall in structure.walls.values():
        canvas.line(_wall_points(wall), _color(wall.color, _WALL), 3)
    for string in structure.strings.values():
        canvas.line(_route_points(world, string), _color(string.color, _STRING), 1.5)
    for rod in structure.rods.values():
        canvas.line(_ends(world, rod), _color(rod.color, _ROD), 4)
    for spring in structure.springs.values():
        canvas.line(_coils(*_ends(world, spring), 5 / canvas.scale), _color(spring.color, _SPRING), 1.5)
    for body in structure.bodies.values():
        usual = _FIXED if body.fixed else _BODIES[body.id % len(_BODIES)]
        canvas.disc(_center(world, body.id), body.radius, _color(body.color, usual))
    return canvas.finish()


class _Canvas:
    def __init__(self, view: View) -> None:
        left, bottom, right, top = view
        if not (left < right and bottom < top):
            raise ValueError(f"a view is left, bottom, right and top, not {view}")
        self.scale = LONGER_SIDE / max(right - left, top - bottom)  # px/m
        width, height = (_BLOCK * max(round(side * self.scale / _BLOCK), 1) for side in (right - left, top - bottom))
        self._middle = complex(left + right, bottom + top) / 2
        self._image = Image.new("RGB", (width * _FINER, height * _FINER), _color(None, _BACKGROUND))
        self._pen = ImageDraw.Draw(self._image)

    def line(self, points: Iterable[complex], color: str, width: float) -> None:
        self._pen.line([self._pixel(point) for point in points], color, round(width * _FINER))

    def disc(self, center: complex, radius: float, color: str) -> None:
        (x, y), size = self._pixel(center), max(radius * self.scale, 3) * _FINER
        if abs(x) < self._image.width + size and abs(y) < self._image.height + size:
            self._pen.ellipse((x - size, y - size, x + size, y + size), color)

    def finish(self) -> Picture:
        return np.array(self._image.reduce(_FINER))

    def _pixel(self, point: complex) -> tuple[float, float]:
        away = (point - self._middle) * self.scale * _FINER
        return self._image.width / 2 + away.real, self._image.height / 2 - away.imag


def _color(own: int | None, usual: int) -> str:
    return f"#{usual if own is None else own:06x}"


def _ties(world: Snapshot) -> list[String | Rod | Spring]:
    return [*world.structure.strings.values(), *world.structure.rods.values(), *world.structure.springs.values()]


def _center(world: Snapshot, body: int) -> complex:
    return complex(*world.bodies[body].position)


def _ends(world: Snapshot, tie: String | Rod | Spring) -> tuple[complex, complex]:
    return _center(world, tie.a) + complex(*tie.offset_a), _center(world, tie.b) + complex(*tie.offset_b)


def _arc(center: complex, radius: float, start: float, sweep: float) -> list[complex]:
    angles = np.linspace(start, start + sweep, 2 + int(abs(sweep) / _ARC_STEP))
    return [center + cmath.rect(radius, angle) for angle in angles]


def _wall_points(wall: Wall) -> list[complex]:
    a, b = complex(*wall.a), complex(*wall.b)
    ratio = 0j if wall.through is None else (complex(*wall.through) - a) / (b - a)
    if abs(ratio.imag) < 1e-9:
        return [a, b]
    center = a + (b - a) * (ratio - abs(ratio) ** 2) / (2j * ratio.imag)
    sweep = cmath.phase((b - center) / (a - center)) % math.tau  # Anticlockwise, which passes right of the chord.
    return _arc(center, abs(a - center), cmath.phase(a - center), sweep if ratio.imag < 0 else sweep - math.tau)


def _route_points(world: Snapshot, string: String) -> list[complex]:
    """Its tangents. The arcs between them lie on the rims of bodies, which hide the chords that stand for them."""
    start, end = _ends(world, string)
    discs = [(start, 0.0)]  # A radius is negative if the string goes round clockwise.
    for wrap in world.route(string.id).over:
        radius = world.structure.bodies[wrap.body].radius
        discs.append((_center(world, wrap.body), radius if wrap.turn == "ccw" else -radius))
    points = []
    for (first, first_radius), (second, second_radius) in pairwise([*discs, (end, 0.0)]):
        distance, direction = cmath.polar(second - first)
        slant = math.asin(max(-1, min((second_radius - first_radius) / distance, 1))) if distance else 0
        to_right = cmath.rect(1, direction - slant - math.pi / 2)
        points += [first + to_right * first_radius, second + to_right * second_radius]
    return points


def _coils(start: complex, end: complex, half_width: float, count: int = 16) -> list[complex]:
    aside = cmath.rect(half_width, cmath.phase(end - start) + math.pi / 2)
    return [start, *(start + (end - start) * (i + 0.5) / count + aside * (-1) ** i for i in range(count)), end]
