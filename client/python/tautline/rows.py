"""The numbers that go to and from copies: a row for each copy, in named columns. It needs NumPy."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._wire import Message

Array: TypeAlias = NDArray[np.float64]

Numbers: TypeAlias = ArrayLike | Mapping[str, ArrayLike]
"""An array with a row for each copy, or one for each of the names that were asked for. One row serves every copy."""

WIRE_TYPE = np.dtype("<f8")


class Columns:
    """What the numbers in a row stand for."""

    def __init__(self, what: str, asked: Sequence[str], described: Message) -> None:
        self.names: tuple[str, ...] = tuple(described.names)  # Of each number, as in "bob.force.x".
        self.widths: dict[str, int] = dict(zip(asked, described.widths, strict=True))  # By the names asked for.
        self._what = what

        # What picks a name's columns, and the shape of one copy's if they must be given one.
        self._places: dict[str, tuple[int | slice, tuple[int, ...]]] = {}
        for place, name in enumerate(self.names):
            self._places[name] = (place, ())
            if place > 0 and name.endswith(".y") and self.names[place - 1] == f"{name[:-2]}.x":
                self._places[name[:-2]] = (slice(place - 1, place + 1), ())
        first = 0
        for name, width in zip(asked, described.widths, strict=True):
            has_vectors = width > 0 and self.names[first].endswith(f".{name}.x")
            self._places.setdefault(name, (slice(first, first + width), (width // 2, 2) if has_vectors else ()))
            first += width

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def pick(self, values: Array, name: str) -> Array:
        if name not in self._places:
            raise KeyError(f"{name!r} is not among the {self._what}, which are {list(self.widths)}")
        place, shape = self._places[name]
        return values[:, place].reshape(len(values), *shape) if shape else values[:, place]

    def pack(self, given: Numbers, count: int) -> bytes:
        """For `count` copies. Raises ValueError if the shapes do not fit, or could be read in two ways."""
        if not isinstance(given, Mapping):
            width = len(self.names)
            if width == 0 and np.size(given) > 0:
                raise ValueError(f"these copies were made with no {self._what}")
            if count == width > 1 and np.shape(given) == (width,):
                raise ValueError(
                    f"the {self._what}: {count} numbers could be one for each copy or one row for all; "
                    f"give the shape {(count, width)} or {(1, width)}, or give them by name"
                )
            return _fit(given, count, width, f"the {self._what}").tobytes()
        if given.keys() != self.widths.keys():
            raise ValueError(f"the {self._what} must be {list(self.widths)}, not {list(given)}")
        parts = [_fit(given[name], count, width, repr(name)) for name, width in self.widths.items()]
        return np.hstack(parts).tobytes() if parts else b""


def _fit(given: ArrayLike, count: int, width: int, what: str) -> Array:
    array = np.asarray(given, WIRE_TYPE)
    shape = array.shape
    if shape == (count, width):
        return array
    if shape in ((), (width,), (1, width)):
        return np.broadcast_to(array, (count, width))
    if (shape == (count,) and width == 1) or (shape == (count, width // 2, 2) and width % 2 == 0):
        return array.reshape(count, width)
    raise ValueError(f"{what} must have the shape {(count, width)}, or {(width,)} for all copies alike, not {shape}")


class Rows:
    """Every copy's outputs. Those of a part that has left its world are NaN.

    `rows["bob.position"]` has the shape (copies, 2), `rows["bob.position.x"]` (copies,), and `rows["position"]`
    (copies, free bodies, 2).
    """

    __slots__ = ("columns", "values")

    def __init__(self, values: Array, columns: Columns) -> None:
        self.values = values  # (copies, columns)
        self.columns = columns

    def __getitem__(self, name: str) -> Array:
        return self.columns.pick(self.values, name)

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __repr__(self) -> str:
        return f"Rows({len(self.values)} copies of {list(self.columns.widths)})"
