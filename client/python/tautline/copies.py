"""Many copies of a world, stepped in one round trip. It needs NumPy."""

import contextlib
import itertools
import operator
import weakref
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._wire import CopyColumns, Fields
from .client import Client, _state_of
from .errors import Disconnected
from .rows import WIRE_TYPE, Columns, Numbers, Rows
from .world import Snapshot

_ids = itertools.count(1)


class Copies:
    """Copies of a room's world as it is now, on the server. Each has the bits that it would have alone.

    `inputs` names what a step sets, `outputs` what it gives back, and `starts` what a reset sets. "bob.force.x" is one
    column, "bob.force" two, and "position" two for each free body. A call that is refused changes no copy.
    """

    def __init__(
        self,
        host: Client,
        count: int,
        *,
        inputs: Sequence[str] = (),
        outputs: Sequence[str] = ("position", "velocity"),
        starts: Sequence[str] = (),
    ) -> None:
        asked = {"inputs": inputs, "outputs": outputs, "starts": starts}
        if any(isinstance(names, str) for names in asked.values()):
            raise TypeError("`inputs`, `outputs` and `starts` are lists of names, not one string")
        self._host = host
        self._connection = host._connection
        self._id = next(_ids)
        self._count = _whole(count, "the count", 2**32)
        # The collector may run in the middle of any message, so it only notes them.
        while host._forgotten_copies:
            host._do("drop_copies", {"id": host._forgotten_copies.pop()})
        self._note_forgotten = weakref.finalize(self, host._forgotten_copies.append, self._id)
        fields = {"id": self._id, "count": self._count, **{what: list(names) for what, names in asked.items()}}
        described = CopyColumns.FromString(host._call("make_copies", fields).attachment)
        self.inputs, self.outputs, self.starts = (
            Columns(what, list(names), getattr(described, what)) for what, names in asked.items()
        )

    def __len__(self) -> int:
        return self._count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees them, as closing the client also does. Those that are only forgotten go when it makes others."""
        self._note_forgotten.detach()
        with contextlib.suppress(Disconnected):
            self._host._do("drop_copies", {"id": self._id})

    def step(
        self,
        ticks: int = 1,
        inputs: Numbers | None = None,
        *,
        reset: ArrayLike | None = None,
        starts: Numbers | None = None,
    ) -> Rows:
        """Sets the inputs, and makes that many ticks. A force or a reel's speed lasts until it is set again.

        The copies in `reset` are reset instead, as by that method.
        """
        fields: Fields = {"id": self._id, "ticks": _whole(ticks, "the ticks", 2**64)}
        if inputs is not None:
            fields["inputs"] = self.inputs.pack(inputs, self._count)
        if reset is not None:
            fields["reset"] = self._indices(reset)
        if starts is not None:
            if reset is None:
                raise ValueError("`starts` are for the copies in `reset`, which is missing")
            fields["starts"] = self.starts.pack(starts, len(fields["reset"]))
        answer = bytearray(self._connection.ask("step_copies", fields).attachment)
        return Rows(np.ndarray((self._count, len(self.outputs.names)), WIRE_TYPE, answer), self.outputs)

    def reset(self, which: ArrayLike | None = None, starts: Numbers | None = None) -> Rows:
        """Takes copies back to how they were made, and then sets their `starts`, if those are given.

        `which` is an index, indices or a mask, and is all copies if it is left out. `starts` has a row for each of
        those.
        """
        return self.step(0, reset=np.arange(self._count) if which is None else which, starts=starts)

    # These two pause the room and replace its world.

    def watch(self, copy: int | None = 0) -> None:
        """Makes the room follow a copy, so that people can watch it there. None stops that."""
        self._show(copy, follow=True)

    def show(self, copy: int) -> Snapshot:
        """Puts a copy in the room once, and returns its whole state."""
        return self._show(copy, follow=False)

    def _show(self, copy: int | None, follow: bool) -> Snapshot:
        index = None if copy is None else _whole(copy, "a copy's index", self._count)
        return _state_of(self._host._call("show_copy", {"id": self._id, "copy": index, "follow": follow}))

    def _indices(self, which: ArrayLike) -> list[int]:
        array = np.atleast_1d(which)
        if array.dtype == bool:
            if array.shape != (self._count,):
                raise ValueError(f"a mask must have the shape {(self._count,)}, not {array.shape}")
            array = np.flatnonzero(array)
        return [_whole(index, "a copy's index", self._count) for index in array.tolist()]


def _whole(number: int, what: str, limit: int) -> int:
    if not 0 <= (whole := operator.index(number)) < limit:
        raise ValueError(f"{what} must be from 0 to {limit - 1}, not {number}")
    return whole
