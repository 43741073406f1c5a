"""What a client hears of a room, besides its motion."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .room import Person
from .vec2 import Vec2

EventKind: TypeAlias = Literal[
    "unknown", "impact", "taut", "slack", "entered", "left", "removed", "rest", "message", "gap", "caught", "released",
    "joined", "departed",
]  # fmt: skip
PartKind: TypeAlias = Literal["body", "string", "wall", "zone", "rod", "spring"]


@dataclass(frozen=True, kw_only=True)
class Subscription:
    impacts: bool = False
    min_impulse: float = 0  # N s; gentler impacts are left out.
    strings: bool = False  # Going taut and slack.
    zones: bool = False
    removals: bool = False  # Bodies that leave the scene's bounds.
    rest: bool = False
    messages: bool = False
    readings: bool = False
    tensions: bool = False  # Readings with the tensions of strings, rods and springs.
    people: bool = False  # Who is there, and where they point.
    wraps: bool = False  # Strings that catch on bodies and leave them.
    presence: bool = False  # Other people who join and depart.


WORLD_EVENTS = Subscription(impacts=True, strings=True, zones=True, removals=True, rest=True, wraps=True)
"""All that the physics reports."""


@dataclass(frozen=True)
class NamedPart:
    kind: PartKind = "body"
    id: int = 0  # 0 if the event has no such part.
    name: str = ""  # The one that it had at the time.


@dataclass(frozen=True)
class Event:
    kind: EventKind  # "gap" stands for events that were lost, and "unknown" comes from a newer server.
    epoch: int = 0
    tick: int = 0  # The first whose snapshot shows it.
    time: float = 0  # s of world time.

    subject: NamedPart = NamedPart()  # The body or string that it happened to.
    other: NamedPart = NamedPart()  # The body, wall or zone that the subject met, or left.
    impulse: float = 0  # N s, of an impact or a snap.
    point: Vec2 = Vec2(0, 0)
    normal: Vec2 = Vec2(0, 0)  # The way that the subject was pushed.

    sender: Person | None = None
    recipient: int = 0  # 0 if the message is for everyone.
    text: str = ""

    person: Person | None = None  # Who joined or departed.


@dataclass(frozen=True)
class Readings:
    epoch: int
    tick: int
    time: float
    kinetic_energy: float  # J
    potential_energy: float  # J, of springs, gravity and lasting forces; those two have none at the origin.
    momentum: Vec2  # N s
    tensions: Mapping[int, float]  # N, by the string's id.
    inexact_ticks: int = 0  # Of this epoch: those whose work a budget cut short.

    # N, by id. A push is negative.
    rod_tensions: Mapping[int, float] = field(default_factory=dict)
    spring_tensions: Mapping[int, float] = field(default_factory=dict)
