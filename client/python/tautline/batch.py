"""Edits that travel together."""

from typing import Self, TypeAlias

from . import _encode
from ._wire import Fields
from .scene import Json, json_bytes
from .vec2 import Pair
from .world import Body, String, Wall, Zone

BodyRef: TypeAlias = int | str
"""A body's id or name."""

PartRef: TypeAlias = int | str | Body | String | Wall | Zone
"""The name of any part or of a rope, a body's id, or a part from a Structure."""


class Batch:
    """Pushes and edits that apply in order between two ticks, all of them or none.

    Each is as the Client's method of the same name: `Batch().push("bob", (1, 0)).cut("cord")`.
    """

    def __init__(self) -> None:
        self.commands: list[Fields] = []  # As the protocol has them.

    def push(self, body: BodyRef, impulse: Pair) -> Self:
        return self._append(push={"body": _encode.by_id_or_name(body), "impulse": _encode.vector(impulse)})

    def place(self, body: BodyRef, position: Pair, velocity: Pair = (0, 0)) -> Self:
        motion = {"position": _encode.vector(position), "velocity": _encode.vector(velocity)}
        return self._append(place={"body": _encode.by_id_or_name(body), **motion})

    def set_force(self, body: BodyRef, force: Pair) -> Self:
        return self._append(set_force={"body": _encode.by_id_or_name(body), "force": _encode.vector(force)})

    def add(self, piece: Json) -> Self:
        return self._append(add={"piece": json_bytes(piece)})

    def set(self, part: PartRef, fields: Json) -> Self:
        return self._append(set={"part": _encode.part(part), "fields": json_bytes(fields)})

    def remove(self, part: PartRef) -> Self:
        return self._append(remove=_encode.part(part))

    def cut(self, string: str | String) -> Self:
        return self._append(cut=_encode.part(string))

    def set_gravity(self, gravity: Pair) -> Self:
        return self._append(set_gravity=_encode.vector(gravity))

    def _append(self, **command: Fields) -> Self:
        self.commands.append(command)
        return self
