"""What commands give back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from .events import Event
from .world import Snapshot

_T = TypeVar("_T")


@dataclass(frozen=True)
class Receipt:
    """The instant at which a command applied. Snapshots of later ticks show it."""

    epoch: int
    tick: int


@dataclass(frozen=True)
class Added(Receipt):
    """The ids of new parts, in the order of the piece. Beads and links come after bodies and strings."""

    bodies: tuple[int, ...]
    strings: tuple[int, ...]
    walls: tuple[int, ...]
    zones: tuple[int, ...]
    rods: tuple[int, ...] = ()
    springs: tuple[int, ...] = ()
    labels: tuple[int, ...] = ()


@dataclass(frozen=True)
class Undone(Receipt):
    """What an undo or a redo did."""

    summary: str  # For people.


@dataclass(frozen=True)
class Stepped(Snapshot):
    """The state that a step ended in."""

    events: tuple[Event, ...]  # Those on the way, in order: at most 16,384, the last of which is then a gap.
    added: Added  # By the step's edits.


class Pending(Generic[_T]):
    """A command that has been sent. It may be dropped."""

    def __init__(self, wait: Callable[[], _T]) -> None:
        self._wait = wait

    def result(self) -> _T:
        """Waits, and returns or raises as the blocking form does. After TimedOut it may be called again."""
        return self._wait()
