"""A client's commands, from when they are numbered until they are answered, across connections."""

from collections import deque
from dataclasses import dataclass

from ._generated import LONG_ANSWERED
from ._wire import ClientMessage, Fields, Message
from .errors import Refused
from .world import Snapshot

MAX_LONG_ANSWERS = 8  # That the server lets one client await.


@dataclass
class Call:
    """A command, and its answer once it `is_over`."""

    verb: str
    message: Message = None
    reply: Message = None
    state: Snapshot | None = None
    attachment: bytes = b""
    step_reply: Message = None  # If `message` now only asks again for a step's state.
    is_lost: bool = False  # The server forgot this client before it answered.

    @property
    def is_over(self) -> bool:
        return self.reply is not None or self.is_lost


class Calls:
    def __init__(self, acknowledges: bool) -> None:
        self.last_reply = 0  # The highest number that has had its reply.
        self._acknowledges = acknowledges
        self._window = self._max_message_bytes = 0
        self._waiting: dict[int, Call] = {}
        self._last_number = 0
        self._resumed_at = 0  # Commands up to this one reached the server by an earlier connection.
        self._to_ask_again: deque[Call] = deque()

    @property
    def answered(self) -> int:
        """For the server: every command up to this number has had its reply."""
        return next(iter(self._waiting), self._last_number + 1) - 1 if self._acknowledges else 0

    def has_room_for(self, verb: str) -> bool:
        if not self._waiting:
            return True
        if (self._last_number - self.answered if self._acknowledges else len(self._waiting)) >= self._window:
            return False
        return verb not in LONG_ANSWERED or (
            sum(call.verb in LONG_ANSWERED for call in self._waiting.values()) < MAX_LONG_ANSWERS
        )

    def add(self, verb: str, fields: Fields, all_rooms: bool = False) -> tuple[Call, bytes]:
        """Numbers a command, whose bytes must then be sent. If it raises, no number is used up."""
        call = Call(verb, ClientMessage(command={verb: fields, "all_rooms": all_rooms}))
        return call, self._enter(call)

    def _enter(self, call: Call) -> bytes:
        call.message.command.number = self._last_number + 1
        call.message.answered = self.answered
        data = bytes(call.message.SerializeToString())
        if len(data) > (limit := self._max_message_bytes):
            raise Refused("OVER_LIMIT", f"the command is {len(data)} bytes, and the server takes at most {limit}")
        self._last_number += 1
        self._waiting[self._last_number] = call
        return data

    def hear_welcome(self, welcome: Message, has_resumed: bool) -> list[bytes]:
        """Returns the commands to send again."""
        self._window, self._max_message_bytes = welcome.command_window, welcome.max_message_bytes
        if not has_resumed:
            for call in (*self._waiting.values(), *self._to_ask_again):
                call.is_lost = True
            self._waiting.clear()
            self._to_ask_again.clear()
            self._last_number = self.last_reply = 0
        self._resumed_at = welcome.last_command
        if not self.last_reply <= self._resumed_at <= self._last_number:
            raise ValueError("the welcome miscounts this player's commands")
        again = [call.message for number, call in self._waiting.items() if number > self._resumed_at]
        for message in again:
            message.answered = self.answered
        return [message.SerializeToString() for message in again]

    def take(self, reply: Message) -> Call | None:
        """The call that it answers, unless it came by an earlier connection too."""
        call = self._waiting.pop(reply.number, None)
        if call is None and not 0 < reply.number <= self._resumed_at:
            raise ValueError(f"command {reply.number} awaits no reply")
        self.last_reply = max(self.last_reply, reply.number)
        return call

    def ask_again(self, call: Call, reply: Message) -> bool:
        """For a reply that lacks its long answer. False if it cannot have lost one."""
        if reply.number > self._resumed_at:
            return False
        command = call.message.command  # Asking twice is harmless, but stepping twice is not.
        if command.HasField("step"):
            call.step_reply = reply
            command.get_state.SetInParent()
        if command.HasField("step_copies"):
            command.step_copies.CopyFrom(type(command.step_copies)(id=command.step_copies.id))
        self._to_ask_again.append(call)
        return True

    def take_due(self) -> list[bytes]:
        """Those that are asked again, as far as the window allows."""
        due = []
        while self._to_ask_again and self.has_room_for(self._to_ask_again[0].verb):
            due.append(self._enter(self._to_ask_again.popleft()))
        return due
