"""Keeps Ctrl-C out of the middle of a message."""

import threading
from collections.abc import Callable
from importlib import import_module
from types import FrameType
from typing import Self

# `signal` wraps this, and turns handlers into enums and back, which takes a tenth of a round trip.
_signal = import_module("_signal")


class HeldInterrupt:
    """An interrupt that comes within the `with` takes effect at its end."""

    def __init__(self) -> None:
        self.has_come = False
        self._handler: Callable[[int, FrameType | None], object] | None = None

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread() and callable(
            handler := _signal.getsignal(_signal.SIGINT)
        ):
            self._handler = handler
            _signal.signal(_signal.SIGINT, self._note)
        return self

    def __exit__(self, *_: object) -> None:
        if self._handler is not None:
            _signal.signal(_signal.SIGINT, self._handler)
            if self.has_come:
                self._handler(_signal.SIGINT, None)

    def _note(self, *_: object) -> None:
        self.has_come = True
