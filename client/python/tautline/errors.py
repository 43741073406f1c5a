"""What can go wrong."""


class TautlineError(Exception):
    """The base of this package's exceptions."""


class _ErrorWithReason(TautlineError):
    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.reason})"


class Refused(_ErrorWithReason):
    """A command was refused. `reason` is the protocol's name for the refusal, such as "UNKNOWN_BODY"."""


class Disconnected(_ErrorWithReason):
    """The connection could not be made, or has ended.

    `reason` is the server's, such as "WRONG_PASSWORD" or "KICKED". If it gave none, it is "UNREACHABLE", "TLS_FAILED",
    "LOST", "PROTOCOL" or, after `Client.close`, "CLOSED". With "MOVED", `room` is the one to join.
    """

    def __init__(self, reason: str, message: str, room: str = "") -> None:
        super().__init__(reason, message)
        self.room = room


class OutcomeUnknown(TautlineError):
    """The client has reconnected as a new player, so a command that had no answer may or may not have applied."""


class TimedOut(TautlineError, TimeoutError):
    """A wait ran out. The connection stays open, and a command that was sent may still apply."""


class LaunchError(TautlineError):
    """The server program was not found, or did not start."""
