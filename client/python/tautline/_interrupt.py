"""Keeps Ctrl-C out of the middle of a message."""

import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Self


class HeldInterrupt:
    """An interrupt that comes within the `with` takes effect at its end."""

    def __init__(self) -> None:
        self.has_come = False
        self._handler: Callable[[int, FrameType | None], object] | None = None

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread() and callable(
            handler := signal.getsignal(signal.SIGINT)
        ):
            self._handler = handler
            signal.signal(signal.SIGINT, self._note)
        return self

    def __exit__(self, *_: object) -> None:
        if self._handler is not None:
            signal.signal(signal.SIGINT, self._handler)
            if self.has_come:
                self._handler(signal.SIGINT, None)

    def _note(self, *_: object) -> None:
        self.has_come = True
