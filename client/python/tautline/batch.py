"""Pushes and edits, alone or together."""

from typing import Self, TypeAlias

from . import _decode, _encode
from ._connection import Connection
from ._session import Call
from ._wire import Fields
from .results import Added, Pending, Receipt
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


class Editing:
    """The methods of a Client that send one edit, or a batch."""

    _connection: Connection

    def push(self, body: BodyRef, impulse: Pair) -> Receipt:
        """`impulse` is in N s."""
        return self.push_async(body, impulse).result()

    def push_async(self, body: BodyRef, impulse: Pair) -> Pending[Receipt]:
        call = self._submit_edit(Batch().push(body, impulse))
        return Pending(lambda: _decode.receipt(self._connection.finish(call).reply))

    def add(self, piece: Json) -> Added:
        """Adds all of a piece of a scene, such as `{"bodies": [...], "strings": [...]}`, or none of it.

        Its strings and ropes may be tied to bodies that are in the world, by name or as "#ID".
        """
        return _decode.added(self._connection.finish(self._submit_edit(Batch().add(piece))).reply)

    def set(self, part: PartRef, fields: Json) -> Receipt:
        """`fields` has some of the part's keys in a scene file, as in `{"mass": 2}`."""
        return self._edit(Batch().set(part, fields))

    def remove(self, part: PartRef) -> Receipt:
        """A body takes its strings with it."""
        return self._edit(Batch().remove(part))

    def cut(self, string: str | String) -> Receipt:
        return self._edit(Batch().cut(string))

    def place(self, body: BodyRef, position: Pair, velocity: Pair = (0, 0)) -> Receipt:
        return self._edit(Batch().place(body, position, velocity))

    def set_force(self, body: BodyRef, force: Pair) -> Receipt:
        """`force` is in N, and lasts."""
        return self._edit(Batch().set_force(body, force))

    def set_gravity(self, gravity: Pair) -> Receipt:
        return self._edit(Batch().set_gravity(gravity))

    def apply(self, edits: Batch) -> Added:
        return _decode.added(self._connection.finish(self._connection.submit("batch", {"edits": edits.commands})).reply)

    def _submit_edit(self, one: Batch) -> Call:
        [(verb, fields)] = one.commands[0].items()
        return self._connection.submit(verb, fields)

    def _edit(self, one: Batch) -> Receipt:
        return _decode.receipt(self._connection.finish(self._submit_edit(one)).reply)
