"""A session on a socket, kept alive and current by a thread of its own."""

import contextlib
import selectors
import socket
import ssl
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from ._interrupt import HeldInterrupt
from ._session import Call, Session
from ._stream import Selector, Stream, parse_address
from ._wire import ClientMessage, DecodeError, Fields, ServerMessage, enum_name
from .errors import Disconnected, Refused, TimedOut
from .scene import plain

_T = TypeVar("_T")
FIRST_PING = 1.0  # s after joining.
PING_INTERVAL = 2.5  # s; a quarter of the silence that the server bears.
HOST_PATIENCE = 0.1  # s for the world to begin to come. A host may have joined to free a stuck room.
REST = 0.05  # s for which the thread leaves the socket to a caller of `ask`, who will probably ask again.
MAX_TIMEOUT = 1e6  # s; the system's waits overflow not far above.


def check_timeout(timeout: float) -> float:
    if not 0 < timeout <= MAX_TIMEOUT:
        raise ValueError(f"a timeout must be above 0 and at most {MAX_TIMEOUT:.0f} s, not {timeout}")
    return float(timeout)


def _as_disconnected(error: BaseException) -> Disconnected:
    if isinstance(error, Disconnected):
        return error
    if isinstance(error, (DecodeError, ValueError)):
        return Disconnected("PROTOCOL", f"the server broke the protocol: {error}")
    failure = Disconnected("LOST", f"the connection failed: {error!r}")
    failure.__cause__ = error
    return failure


def _unless_refused(call: Call) -> Call:
    if call.reply.HasField("refusal"):
        raise Refused(enum_name(call.reply.refusal, "reason"), call.reply.refusal.message)
    return call


class Connection:
    def __init__(
        self, address: str, tls: ssl.SSLContext | None, hello: Fields, timeout: float, wait_for_world: bool
    ) -> None:
        self.timeout = check_timeout(timeout)
        self._lock = threading.RLock()  # Guards all that follows.
        self.changed = threading.Condition(self._lock)
        self.session = Session()
        self.ended: Disconnected | None = None
        self.round_trip = 0.0
        self._stream: Stream
        self._ping_token = 0
        self._pinged = self._heard = time.monotonic()
        self._next_ping = self._pinged + FIRST_PING
        self._caller_reads = False  # The thread then does not.
        self._rest_ends = 0.0

        # The thread also dials, since looking up a name takes no timeout.
        arguments = (*parse_address(address), tls, ClientMessage(hello=plain(hello)).SerializeToString())
        self._bell, self._ringer = socket.socketpair()
        self._ringer.setblocking(False)
        self._thread = threading.Thread(target=self._run, args=arguments, name="tautline", daemon=True)
        self._thread.start()
        try:
            self._join(f"the world from {address}", wait_for_world)
        except BaseException:
            self._end(Disconnected("CLOSED", "joining was given up"))
            raise

    def _join(self, what: str, wait_for_world: bool) -> None:
        session = self.session
        self.wait(lambda: session.welcome is not None or None, what)
        if not wait_for_world:
            return
        if session.me.role != "host" or self.poll(lambda: session.world_has_begun or None, HOST_PATIENCE):
            self.wait(lambda: session.snapshots or None, what)

    def close(self) -> None:
        self._end(Disconnected("CLOSED", "the client has been closed"))
        if threading.current_thread() is not self._thread:  # The collector may close things on any thread.
            self._thread.join(self.timeout)

    def poll(self, find: Callable[[], _T | None], patience: float) -> _T | None:
        """Waits up to `patience` (s) for `find`, which runs under the lock, to give something."""
        deadline = time.monotonic() + patience
        with self.changed:
            while (found := find()) is None:
                self._check_open()
                if self._rest_ends:
                    self._rest_ends = 0
                    self._wake_thread()
                if not (left := deadline - time.monotonic()) > 0:
                    break
                self.changed.wait(min(left, MAX_TIMEOUT))
            return found

    def wait(self, find: Callable[[], _T | None], what: str) -> _T:
        found = self.poll(find, self.timeout)
        if found is None:
            raise TimedOut(f"waited {self.timeout:g} s for {what}")
        return found

    def submit(self, verb: str, fields: Fields, all_rooms: bool = False) -> Call:
        with self.changed:
            self.wait(lambda: self.session.has_room_for(verb) or None, "earlier commands to be answered")
            with HeldInterrupt():
                return self._send_command(verb, plain(fields), bool(all_rooms))

    def finish(self, call: Call) -> Call:
        """Waits for the answer, and raises Refused if that is a refusal."""
        while True:
            before = self._instant()
            if self.poll(lambda: None if call.reply is None else call, self.timeout):
                break
            if call.verb != "step" or self._instant() == before:
                raise TimedOut(f"waited {self.timeout:g} s for the answer to `{call.verb}`")
        return _unless_refused(call)

    def ask(self, verb: str, fields: Fields) -> Call:
        """`submit` and `finish` for a tight loop, with fields that are plain already.

        Handing each answer from the thread to the caller costs more than all the rest, so the caller reads the socket.
        """
        call = None
        with HeldInterrupt() as interrupt:
            with self._lock:
                if not self._caller_reads and self.session.has_room_for(verb):
                    call = self._send_command(verb, fields)
                    self._caller_reads = True
            if call is not None:
                self._read_answer(call, interrupt)
        if call is None or call.reply is None:
            return self.finish(call or self.submit(verb, fields))
        return _unless_refused(call)

    def _read_answer(self, call: Call, interrupt: HeldInterrupt) -> None:
        """Gives up at an interrupt, or at the connection's end."""
        deadline = time.monotonic() + self.timeout
        try:
            while call.reply is None and self.ended is None and not interrupt.has_come:
                if time.monotonic() > deadline:
                    raise TimedOut(f"waited {self.timeout:g} s for the answer to `{call.verb}`")
                self._stream.wait(REST)
                with self._lock:
                    self._exchange_or_end()
                    self.changed.notify_all()
        finally:
            self._rest_ends = time.monotonic() + REST
            self._caller_reads = False

    def _exchange_or_end(self) -> None:
        try:
            if self.ended is None:
                self._exchange(time.monotonic())
        except BaseException as error:  # Whatever it is, a message may be half read.
            self._end(_as_disconnected(error))
            if not isinstance(error, Exception):
                raise

    def _send_command(self, verb: str, fields: Fields, all_rooms: bool = False) -> Call:
        self._check_open()
        call, message = self.session.command(verb, fields, all_rooms)
        self._send(message)
        return call

    def tell(self, **message: Fields) -> None:
        """Sends a message that gets no answer."""
        with self.changed:
            self.wait(lambda: not self._stream.has_unsent or None, "the server to take earlier messages")
            self._check_open()
            self._send(ClientMessage(**plain(message)).SerializeToString())

    def ask_for_repeat(self) -> None:
        with self.changed:
            if self.ended is None and (message := self.session.ask_for_repeat()):
                self._send(message)

    def _instant(self) -> tuple[int, int] | None:
        with self.changed:
            kept = self.session.snapshots
            return (kept[-1].epoch, kept[-1].tick) if kept else None

    def _check_open(self) -> None:
        if self.ended is not None:
            raise Disconnected(self.ended.reason, self.ended.message, self.ended.room) from self.ended.__cause__

    def _send(self, message: bytes) -> None:
        self._stream.send(message)
        if self._stream.has_unsent:
            self._wake_thread()

    def _wake_thread(self) -> None:
        with contextlib.suppress(BlockingIOError):  # Then it has been rung already.
            self._ringer.send(b"\0")

    def _end(self, why: Disconnected) -> None:
        with self.changed:
            if self.ended is None:
                self.ended = why
                self._wake_thread()
                self.changed.notify_all()

    # The rest runs on the thread.

    def _run(self, host: str, port: int, tls: ssl.SSLContext | None, hello: bytes) -> None:
        with self._bell, self._ringer, contextlib.ExitStack() as cleanup:
            try:
                self._stream = Stream(host, port, tls, self.timeout)
                cleanup.callback(self._stream.close)
                self._stream.send(hello)
                self._serve(cleanup.enter_context(Selector()))
            except Exception as error:
                self._end(_as_disconnected(error))

    def _serve(self, selector: selectors.BaseSelector) -> None:
        selector.register(self._bell, selectors.EVENT_READ)
        while True:
            with self.changed:
                if self.ended is not None:
                    return
                now = time.monotonic()
                rests = self._caller_reads or now < self._rest_ends
                if not rests:
                    self._exchange(now)
                    self.changed.notify_all()
                    selector.register(self._stream.socket, self._stream.awaited_events)
            for key, _ in selector.select(REST if rests else self._next_check() - time.monotonic()):
                if key.fileobj is self._bell:
                    self._bell.recv(4096)
            if not rests:
                selector.unregister(self._stream.socket)

    def _next_check(self) -> float:
        if self.session.welcome is None:
            return time.monotonic() + PING_INTERVAL
        return min(self._next_ping, self._heard + float(self.session.welcome.silence_limit))

    def _exchange(self, now: float) -> None:
        self._stream.flush()
        for data in self._stream.receive():
            self._heard = now
            message = ServerMessage.FromString(data)
            self.session.receive(message)
            if message.HasField("pong") and message.pong.token == self._ping_token:
                self.round_trip = now - self._pinged
        if self.session.welcome is None:
            return
        if now - self._heard > (limit := self.session.welcome.silence_limit):
            raise Disconnected("LOST", f"the server has sent nothing for {limit:g} s")
        if now < self._next_ping:
            return
        self._next_ping = now + PING_INTERVAL
        if not self._stream.has_unsent:
            self._ping_token += 1
            self._pinged = now
            self._stream.send(ClientMessage(ping={"token": self._ping_token}).SerializeToString())
