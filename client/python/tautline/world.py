"""A world's structure and its motion. Units are SI, a colour is 0xRRGGBB, and a part without a name has ""."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from ._generated import Body as Body
from ._generated import Drive as Drive
from ._generated import Label as Label
from ._generated import Reel as Reel
from ._generated import Rod as Rod
from ._generated import Spring as Spring
from ._generated import String as String
from ._generated import Wall as Wall
from ._part import Part as Part
from .vec2 import Vec2


class Box(NamedTuple):
    min: Vec2
    max: Vec2


class Circle(NamedTuple):
    center: Vec2
    radius: float


@dataclass(frozen=True)
class Zone(Part):
    shape: Box | Circle


_P = TypeVar("_P", bound=Part)


@dataclass(frozen=True)
class Structure:
    """What a world is made of. Each kind of part is held by id, in rising order."""

    version: int = 0
    title: str = ""
    gravity: Vec2 = Vec2(0, 0)
    tick_rate: float = 0
    bounds: Box | None = None
    bodies: Mapping[int, Body] = field(default_factory=dict, repr=False)
    strings: Mapping[int, String] = field(default_factory=dict, repr=False)
    walls: Mapping[int, Wall] = field(default_factory=dict, repr=False)
    zones: Mapping[int, Zone] = field(default_factory=dict, repr=False)
    rods: Mapping[int, Rod] = field(default_factory=dict, repr=False)
    springs: Mapping[int, Spring] = field(default_factory=dict, repr=False)
    labels: Mapping[int, Label] = field(default_factory=dict, repr=False)

    # Each of these takes an id or a name, and raises KeyError if there is no such part.

    def body(self, body: int | str) -> Body:
        return self._find("body", self.bodies, body)

    def string(self, string: int | str) -> String:
        return self._find("string", self.strings, string)

    def wall(self, wall: int | str) -> Wall:
        return self._find("wall", self.walls, wall)

    def zone(self, zone: int | str) -> Zone:
        return self._find("zone", self.zones, zone)

    def rod(self, rod: int | str) -> Rod:
        return self._find("rod", self.rods, rod)

    def spring(self, spring: int | str) -> Spring:
        return self._find("spring", self.springs, spring)

    def label(self, label: int | str) -> Label:
        return self._find("label", self.labels, label)

    @cached_property
    def _ids_by_name(self) -> dict[str, int]:
        kinds: list[Mapping[int, Part]] = [self.bodies, self.strings, self.walls, self.zones, self.rods, self.springs]
        return {part.name: part.id for kind in [*kinds, self.labels] for part in kind.values() if part.name}

    def _find(self, kind: str, parts: Mapping[int, _P], key: int | str) -> _P:
        if not isinstance(key, str):
            if key not in parts:
                raise KeyError(f"no {kind} has the id {key}")
            return parts[key]
        part = parts.get(self._ids_by_name.get(key, 0))
        if part is None or part.name != key:  # The name may be that of another kind of part.
            raise KeyError(f'no {kind} is named "{key}"')
        return part


class BodyState(NamedTuple):
    id: int
    position: Vec2
    velocity: Vec2


class Wrap(NamedTuple):
    """A body that a string runs round. One of radius 0 is an eye, whose turn and angle mean nothing."""

    body: int
    turn: Literal["cw", "ccw"]  # Walking from the string's `a` to its `b`.
    angle: float  # rad through which the string lies on it, whole laps included.


class Route(NamedTuple):
    """What changes of a string as the world runs."""

    length: float  # It is the structure's, unless the string has a reel.
    over: tuple[Wrap, ...] = ()  # From its `a` to its `b`.


@dataclass(frozen=True)
class Snapshot:
    """The world at one instant, in the server's own numbers."""

    sequence: int  # Only rises, whatever happens to the tick.
    epoch: int  # Ticks and times compare only within one epoch.
    tick: int
    time: float
    clock_speed: float  # Seconds of world time to a second of real time.
    structure: Structure = field(repr=False)
    motions: tuple[float, ...] = field(repr=False)  # x, y, vx and vy of each of `structure.bodies` in turn.

    # Of the strings that have wraps or a reel, by id.
    routes: Mapping[int, Route] = field(default_factory=dict, repr=False, kw_only=True)

    @cached_property
    def bodies(self) -> Mapping[int, BodyState]:
        """By id, in rising order. Made on demand, since most snapshots are never looked at."""
        numbers = iter(self.motions)
        rows = zip(self.structure.bodies, numbers, numbers, numbers, numbers, strict=True)
        return {body: BodyState(body, Vec2(x, y), Vec2(vx, vy)) for body, x, y, vx, vy in rows}

    def body(self, body: int | str) -> BodyState:
        """By id or name. Raises KeyError if there is no such body."""
        return self.bodies[self.structure.body(body).id]

    def route(self, string: int | str) -> Route:
        """Of any string, by id or name. Raises KeyError if there is no such string."""
        found = self.structure.string(string)
        return self.routes.get(found.id, Route(found.length))

    def find_body(self, body: int | str) -> BodyState | None:
        try:
            return self.body(body)
        except KeyError:
            return None
