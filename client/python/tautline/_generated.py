# Generated from the .proto files by `./dev generate`. Do not edit.
# fmt: off
from dataclasses import dataclass

from ._part import Part, label
from ._wire import Message
from .vec2 import Vec2

LONG_ANSWERED = frozenset(["get_state", "export_scene", "list_rooms", "step", "get_status"])


@dataclass(frozen=True)
class Body(Part):
    """A circle that does not rotate."""

    # With 0 it is a point that collides with nothing.
    radius: float = 0.5
    # It does not follow from the radius.
    mass: float = 1
    # A fixed body never moves. Use it for pegs and anchors.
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


def decode_body(m: Message) -> Body:
    return Body(
        *label(m),
        m.radius,
        m.mass,
        m.fixed,
        m.restitution,
        m.friction,
        m.drag,
        m.deceleration,
        Vec2(m.force.x, m.force.y),
        m.placements,
    )


@dataclass(frozen=True)
class String(Part):
    """A string has no mass, does not stretch, only pulls, and passes through everything."""

    # The body at one end.
    a: int
    # The body at the other.
    b: int
    # The farthest that its ends can part.
    length: float
    # The share of the speed that comes back when it snaps taut.
    restitution: float = 0
    # Where it is tied, from the body's centre.
    offset_a: Vec2 = Vec2(0, 0)
    # Where it is tied, from the body's centre.
    offset_b: Vec2 = Vec2(0, 0)


def decode_string(m: Message) -> String:
    return String(
        *label(m),
        m.a,
        m.b,
        m.length,
        m.restitution,
        Vec2(m.offset_a.x, m.offset_a.y),
        Vec2(m.offset_b.x, m.offset_b.y),
    )


@dataclass(frozen=True)
class Wall(Part):
    """A fixed line segment, infinitely thin and solid from both sides."""

    # One end.
    a: Vec2
    # The other, at least as far from it as the shortest string is long.
    b: Vec2
    # The share of an impact's speed that comes back.
    restitution: float = 1
    # Coulomb's coefficient for sliding.
    friction: float = 1


def decode_wall(m: Message) -> Wall:
    return Wall(
        *label(m),
        Vec2(m.a.x, m.a.y),
        Vec2(m.b.x, m.b.y),
        m.restitution,
        m.friction,
    )
