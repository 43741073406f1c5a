# Generated from the .proto files by `./dev generate`. Do not edit.
# fmt: off
from dataclasses import dataclass

from ._part import Part, tag, word
from ._wire import Message
from .vec2 import Vec2

LONG_ANSWERED = frozenset([
    "get_state",
    "export_scene",
    "list_rooms",
    "step",
    "get_status",
    "make_copies",
    "step_copies",
    "show_copy"
])


@dataclass(frozen=True)
class Drive:
    """Moves a fixed body to and fro, or round an ellipse, and nothing slows it. At the phase p the body is at `origin +
    sine sin(p) + cosine (cos(p) - 1)`."""

    # Cycles a second.
    frequency: float
    # The amplitude that goes with the sine of the phase.
    sine: Vec2 = Vec2(0, 0)
    # The amplitude that goes with its cosine.
    cosine: Vec2 = Vec2(0, 0)
    # Where the body is at the phase 0. Only structures have it.
    origin: Vec2 = Vec2(0, 0)


def decode_drive(m: Message) -> Drive:
    return Drive(
        m.frequency,
        Vec2(m.sine.x, m.sine.y),
        Vec2(m.cosine.x, m.cosine.y),
        Vec2(m.origin.x, m.origin.y),
    )


@dataclass(frozen=True)
class Reel:
    """A winch, which takes a string's length to `to` and stops there."""

    # The length at which it stops.
    to: float
    # At which it winds in or pays out.
    speed: float


def decode_reel(m: Message) -> Reel:
    return Reel(
        m.to,
        m.speed,
    )


@dataclass(frozen=True)
class Body(Part):
    """A circle that does not rotate."""

    # With 0 it is a point that collides with nothing.
    radius: float = 0.5
    # It does not follow from the radius.
    mass: float = 1
    # Nothing moves a fixed body but its own drive. Use it for pegs, wheels and anchors.
    fixed: bool = False
    # The share of an impact's speed that comes back.
    restitution: float = 0.5
    # Coulomb's coefficient for sliding.
    friction: float = 0
    # It slows at `drag` times its speed.
    drag: float = 0
    # Against its motion until it stops, as on a table seen from above.
    deceleration: float = 0
    # It acts for as long as the world runs. Divided by the mass, it has the range of gravity.
    force: Vec2 = Vec2(0, 0)
    # Rises when the body is put somewhere else, so that it is drawn as a jump.
    placements: int = 0
    # For a fixed body.
    drive: Drive | None = None
    # The number by which other parts' `passes` know it.
    group: int = 0
    # The groups that it passes through, as in `[1, 2]`. It is enough that one of two parts lists the other's.
    passes: tuple[int, ...] = ()


def decode_body(m: Message) -> Body:
    return Body(
        *tag(m),
        m.radius,
        m.mass,
        m.fixed,
        m.restitution,
        m.friction,
        m.drag,
        m.deceleration,
        Vec2(m.force.x, m.force.y),
        m.placements,
        decode_drive(m.drive) if m.HasField("drive") else None,
        m.group,
        tuple(m.passes),
    )


@dataclass(frozen=True)
class String(Part):
    """A string has no mass, does not stretch and only pulls. It passes through walls and other strings."""

    # The body at one end.
    a: int
    # The body at the other.
    b: int
    # The longest that its route can be, arcs included.
    length: float
    # The share of the speed that comes back when it snaps taut.
    restitution: float = 0
    # Where it is tied, from the body's centre.
    offset_a: Vec2 = Vec2(0, 0)
    # Where it is tied, from the body's centre.
    offset_b: Vec2 = Vec2(0, 0)
    # It catches on any body that has a radius, other than its own ends. Otherwise it passes through them.
    wraps: bool = False
    # A winch.
    reel: Reel | None = None


def decode_string(m: Message) -> String:
    return String(
        *tag(m),
        m.a,
        m.b,
        m.length,
        m.restitution,
        Vec2(m.offset_a.x, m.offset_a.y),
        Vec2(m.offset_b.x, m.offset_b.y),
        m.wraps,
        decode_reel(m.reel) if m.HasField("reel") else None,
    )


@dataclass(frozen=True)
class Wall(Part):
    """A fixed line segment or arc, infinitely thin and solid from both sides."""

    # One end.
    a: Vec2
    # The other, at least as far from it as the shortest string is long.
    b: Vec2
    # The share of an impact's speed that comes back.
    restitution: float = 1
    # Coulomb's coefficient for sliding.
    friction: float = 1
    # A third point, which makes the wall the circular arc from `a` through it to `b`.
    through: Vec2 | None = None
    # The number by which other parts' `passes` know it.
    group: int = 0
    # The groups that pass through it, as in `[1, 2]`.
    passes: tuple[int, ...] = ()


def decode_wall(m: Message) -> Wall:
    return Wall(
        *tag(m),
        Vec2(m.a.x, m.a.y),
        Vec2(m.b.x, m.b.y),
        m.restitution,
        m.friction,
        Vec2(m.through.x, m.through.y) if m.HasField("through") else None,
        m.group,
        tuple(m.passes),
    )


@dataclass(frozen=True)
class Rod(Part):
    """A rod has no mass, keeps its length, pushes as well as pulls, and touches nothing."""

    # The body at one end.
    a: int
    # The body at the other.
    b: int
    # How far apart it holds its ends.
    length: float
    # Where it is tied, from the body's centre.
    offset_a: Vec2 = Vec2(0, 0)
    # Where it is tied, from the body's centre.
    offset_b: Vec2 = Vec2(0, 0)


def decode_rod(m: Message) -> Rod:
    return Rod(
        *tag(m),
        m.a,
        m.b,
        m.length,
        Vec2(m.offset_a.x, m.offset_a.y),
        Vec2(m.offset_b.x, m.offset_b.y),
    )


@dataclass(frozen=True)
class Spring(Part):
    """A spring has no mass and touches nothing. It pulls with `stiffness` times its stretch, plus `damping` times the
    rate of that, and pushes likewise."""

    # The body at one end.
    a: int
    # The body at the other.
    b: int
    # Its natural length, at which it has no stretch.
    length: float
    # Its force for each metre of stretch.
    stiffness: float
    # Its force for each metre a second at which it stretches.
    damping: float = 0
    # Where it is tied, from the body's centre.
    offset_a: Vec2 = Vec2(0, 0)
    # Where it is tied, from the body's centre.
    offset_b: Vec2 = Vec2(0, 0)


def decode_spring(m: Message) -> Spring:
    return Spring(
        *tag(m),
        m.a,
        m.b,
        m.length,
        m.stiffness,
        m.damping,
        Vec2(m.offset_a.x, m.offset_a.y),
        Vec2(m.offset_b.x, m.offset_b.y),
    )


@dataclass(frozen=True)
class Label(Part):
    """A line of text that touches nothing. It lies in the world if it has a `position`, and otherwise over the view."""

    # `{NAME}` stands for the room's value of that name, and `{{` and `}}` for braces. The label shows only while
    # all the values that it names are set.
    text: str
    # Where it lies in the world.
    position: Vec2 | None = None
    # The point of the text that lies at its `position`, or else its place in the view.
    anchor: str = "center"
    # The height of its type: in metres if it has a `position`, and otherwise 0.5 to 8 times that of a heading.
    size: float = 1


def decode_label(m: Message) -> Label:
    return Label(
        *tag(m),
        m.text,
        Vec2(m.position.x, m.position.y) if m.HasField("position") else None,
        word(m, "anchor"),
        m.size,
    )
