"""Pushes and edits, alone or together."""

from collections.abc import Iterable
from typing import Self, TypeAlias

from . import _decode, _encode
from ._calls import Call
from ._connection import Connection
from ._wire import Fields
from .results import Added, Pending, Receipt, Undone
from .scene import Json, json_bytes, plain
from .vec2 import Pair
from .world import Body, Label, Rod, Spring, String, Wall, Zone

BodyRef: TypeAlias = int | str
"""A body's id or name."""

PartRef: TypeAlias = int | str | Body | String | Wall | Zone | Rod | Spring | Label
"""The name of any part or of a rope, a body's id, or a part from a Structure."""

Selection: TypeAlias = Iterable[int | Body | Wall | Zone]
"""Bodies' ids, or parts from a Structure. Strings, rods and springs follow their bodies."""


def _shift(parts: Selection, by: Pair) -> Fields:
    ids: dict[str, list[int]] = {"bodies": [], "walls": [], "zones": []}
    for part in map(plain, parts):
        if not isinstance(part, int | Body | Wall | Zone):
            raise TypeError(
                f"only bodies, walls and zones are moved or copied, by id or from a Structure, not {part!r}"
            )
        kind = "walls" if isinstance(part, Wall) else "zones" if isinstance(part, Zone) else "bodies"
        ids[kind].append(part if isinstance(part, int) else part.id)
    return {**ids, "by": _encode.vector(by)}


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

    def add_numbered(self, piece: Json) -> Self:
        return self._append(add={"piece": json_bytes(piece), "numbered": True})

    def move(self, parts: Selection, by: Pair) -> Self:
        return self._append(move=_shift(parts, by))

    def copy(self, parts: Selection, by: Pair) -> Self:
        return self._append(copy=_shift(parts, by))

    def set(self, part: PartRef, fields: Json) -> Self:
        return self._append(set={"part": _encode.part(part), "fields": json_bytes(fields)})

    def remove(self, part: PartRef) -> Self:
        return self._append(remove=_encode.part(part))

    def cut(self, string: str | String) -> Self:
        return self._append(cut=_encode.part(string))

    def set_gravity(self, gravity: Pair) -> Self:
        return self._append(set_gravity=_encode.vector(gravity))

    def set_title(self, title: str) -> Self:
        return self._append(set_settings={"title": title})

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

        Its parts may be tied to bodies that are in the world, or run round them, by name or as "#ID".
        """
        return self._add(Batch().add(piece))

    def add_numbered(self, piece: Json) -> Added:
        """The same, but the server makes free names of the piece's: "ball" becomes "ball 7"."""
        return self._add(Batch().add_numbered(piece))

    def move(self, parts: Selection, by: Pair) -> Receipt:
        """`by` is in m. The bodies stop."""
        return self._edit(Batch().move(parts, by))

    def copy(self, parts: Selection, by: Pair) -> Added:
        """With what ties the bodies together, and numbered names."""
        return self._add(Batch().copy(parts, by))

    def set(self, part: PartRef, fields: Json) -> Receipt:
        """`fields` has some of the part's keys in a scene file, as in `{"mass": 2}`."""
        return self._edit(Batch().set(part, fields))

    def remove(self, part: PartRef) -> Receipt:
        """A body takes its strings, rods and springs with it."""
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

    def set_title(self, title: str) -> Receipt:
        return self._edit(Batch().set_title(title))

    def apply(self, edits: Batch) -> Added:
        return _decode.added(self._call("batch", {"edits": edits.commands}).reply)

    def undo(self, force: bool = False) -> Undone:
        """Takes back this person's latest edit or, for a host, a reset, a load, a restore or a rewind.

        `force` overrides the refusal "NEEDS_FORCE".
        """
        return self._reverse("undo", force)

    def redo(self, force: bool = False) -> Undone:
        return self._reverse("redo", force)

    def _call(self, verb: str, fields: Fields, all_rooms: bool = False) -> Call:
        return self._connection.finish(self._connection.submit(verb, fields, all_rooms))

    def _reverse(self, verb: str, force: bool) -> Undone:
        reply = self._call(verb, {"force": force}).reply
        return Undone(reply.epoch, reply.tick, reply.summary)

    def _add(self, one: Batch) -> Added:
        return _decode.added(self._connection.finish(self._submit_edit(one)).reply)

    def _submit_edit(self, one: Batch) -> Call:
        [(verb, fields)] = one.commands[0].items()
        return self._connection.submit(verb, fields)

    def _edit(self, one: Batch) -> Receipt:
        return _decode.receipt(self._connection.finish(self._submit_edit(one)).reply)
