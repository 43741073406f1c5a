"""A session on a socket, kept alive and current by a thread of its own."""

import contextlib
import itertools
import math
import selectors
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from ._calls import Call
from ._interrupt import HeldInterrupt
from ._session import Session
from ._stream import Selector, Stream, is_loopback, parse_address
from ._wire import ClientMessage, DecodeError, Fields, ServerMessage, enum_name
from .errors import Disconnected, OutcomeUnknown, Refused, TimedOut
from .scene import plain

_T = TypeVar("_T")
FIRST_PING = 1.0  # s after joining.
PING_INTERVAL = 2.5  # s; a quarter of the silence that the server bears.
HOST_PATIENCE = 0.1  # s for the world to begin to come. A host may have joined to free a stuck room.
REST = 0.05  # s for which the thread leaves the socket to a caller of `ask`, who will probably ask again.
MAX_TIMEOUT = 1e6  # s; the system's waits overflow not far above.
FIRST_REDIAL_WAIT = 0.1  # s; it doubles with each failure.
MAX_REDIAL_WAIT = 2.0
REDIAL_TIMEOUT = 4.0
DETOUR_TIMEOUT = 1.0  # s. A group's servers may be behind a firewall, with only a balancer to be reached.
SILENCE_LIMIT_IN_GROUP = 5.0  # s. Another server may have the room by then.
PASSING_REASONS = {"LOST", "UNREACHABLE", "SILENCE", "REPLACED", "SERVER_FULL", "SERVER_STOPPING", "TOO_MANY_ATTEMPTS"}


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
    if call.is_lost:
        raise OutcomeUnknown(f"the server forgot this client before it answered `{call.verb}`, which may have applied")
    if call.reply.HasField("refusal"):
        raise Refused(enum_name(call.reply.refusal, "reason"), call.reply.refusal.message)
    return call


class Connection:
    def __init__(
        self,
        address: str,
        tls: ssl.SSLContext | None,
        hello: Fields,
        timeout: float,
        wait_for_world: bool,
        reconnect: float = 0,
    ) -> None:
        if not reconnect >= 0:
            raise ValueError(f"`reconnect` must be 0 s or more, not {reconnect}")
        self.timeout = check_timeout(timeout)
        self._lock = threading.RLock()  # Guards all that follows.
        self.changed = threading.Condition(self._lock)
        self.session = Session(plain({**hello, "resumable": reconnect > 0, "tells_last_reply": reconnect > 0}))
        self.ended: Disconnected | None = None
        self.interrupted: Disconnected | None = None  # Why it is reconnecting.
        self.round_trip = 0.0
        self._home, self._tls, self._reconnect = parse_address(address), tls, reconnect
        self._stream: Stream
        self._is_broken = False  # The stream is.
        self._ping_token = 0
        self._pinged = self._heard = time.monotonic()
        self._next_ping = self._pinged + FIRST_PING
        self._caller_reads = False  # The thread then does not.
        self._rest_ends = 0.0

        # The thread also dials, since looking up a name takes no timeout.
        self._bell, self._ringer = socket.socketpair()
        self._ringer.setblocking(False)
        self._thread = threading.Thread(target=self._run, name="tautline", daemon=True)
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
            if self.poll(lambda: call if call.is_over else None, self.timeout):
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
        if call is None or not call.is_over:
            return self.finish(call or self.submit(verb, fields))
        return _unless_refused(call)

    def _read_answer(self, call: Call, interrupt: HeldInterrupt) -> None:
        """Gives up at an interrupt, or at the connection's end."""
        deadline = time.monotonic() + self.timeout
        try:
            while not call.is_over and self.ended is None and self.session.is_welcomed and not interrupt.has_come:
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
            self._interrupt(_as_disconnected(error))
            if not isinstance(error, Exception):
                raise

    def _send_command(self, verb: str, fields: Fields, all_rooms: bool = False) -> Call:
        self._check_open()
        call, message = self.session.calls.add(verb, fields, all_rooms)
        self._send(message)
        return call

    def tell(self, **message: Fields) -> None:
        """Sends a message that gets no answer."""
        with self.changed:
            self.wait(
                lambda: self.interrupted or not self._stream.has_unsent or None, "the server to take earlier messages"
            )
            self._check_open()
            if self.interrupted is None:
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

    def _interrupt(self, why: Disconnected) -> None:
        """Ends it, unless it may reconnect."""
        with self.changed:
            if not self._reconnect or self.session.welcome is None or why.reason not in PASSING_REASONS:
                self._end(why)
                return
            self.interrupted = self.interrupted or why
            self.session.hang_up()
            self._is_broken = True
            self._wake_thread()

    # The rest runs on the thread.

    def _run(self) -> None:
        with self._bell, self._ringer:
            self._converse(self._home, self.timeout)
            while self.ended is None:
                self._redial()

    def _redial(self) -> None:
        """Until a server has welcomed it and that connection has ended too, or it gives up."""
        welcome, deadline, wait = self.session.welcome, time.monotonic() + self._reconnect, FIRST_REDIAL_WAIT
        others = self._other_servers()
        # If home ran the room, it is what has failed, and a try at one that hangs takes long.
        if self._listed_servers()[-1:] == [self._home] and (other := next(others, None)):
            self._converse(other, DETOUR_TIMEOUT)
        while self.session.welcome is welcome:
            with self.changed:
                if time.monotonic() > deadline and (why := self.interrupted):
                    self._end(Disconnected(why.reason, f"{why.message}; gave up reconnecting"))
                if self.changed.wait_for(lambda: self.ended, wait):
                    return
            self._converse(self._home, REDIAL_TIMEOUT)
            if self.ended is None and self.session.welcome is welcome and (other := next(others, None)):
                self._converse(other, DETOUR_TIMEOUT)
            wait = min(2 * wait, MAX_REDIAL_WAIT)

    def _listed_servers(self) -> list[tuple[str, int]]:
        servers = []
        for server in self.session.welcome.servers:
            with contextlib.suppress(ValueError):
                servers.append(parse_address(server))
        return servers

    def _other_servers(self) -> Iterator[tuple[str, int]]:
        servers = self._listed_servers()
        # To a server on another machine, loopback is somewhere else.
        reachable = [one for one in servers if is_loopback(self._home[0]) or not is_loopback(one[0])]
        return itertools.cycle(one for one in reachable if one != self._home and len(servers) > 1)

    def _converse(self, address: tuple[str, int], timeout: float) -> None:
        """One connection, from dialling to its end."""
        with contextlib.ExitStack() as cleanup:
            try:
                stream = Stream(*address, self._tls, timeout, name=self._home[0])
                cleanup.callback(stream.close)
                with self.changed:
                    self._stream, self._is_broken, self._heard = stream, False, time.monotonic()
                    stream.send(self.session.hello())
                self._serve(cleanup.enter_context(Selector()))
            except Exception as error:
                why = _as_disconnected(error)
                # A server of the group may have a certificate for another name, and a broken link ends TLS too.
                is_passing = why.reason == "TLS_FAILED" and self.interrupted is not None
                self._interrupt(Disconnected("UNREACHABLE", why.message) if is_passing else why)

    def _serve(self, selector: selectors.BaseSelector) -> None:
        selector.register(self._bell, selectors.EVENT_READ)
        while True:
            with self.changed:
                if self.ended is not None or (self._is_broken and not self._caller_reads):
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
        return min(self._next_ping if self.session.is_welcomed else math.inf, self._heard + self._silence_limit())

    def _silence_limit(self) -> float:
        welcome = self.session.welcome
        return SILENCE_LIMIT_IN_GROUP if self._reconnect and len(welcome.servers) > 1 else float(welcome.silence_limit)

    def _exchange(self, now: float) -> None:
        self._stream.flush()
        for data in self._stream.receive():
            self._heard = now
            message = ServerMessage.FromString(data)
            for due in self.session.receive(message):
                self._send(due)
            if self.session.is_welcomed:
                self.interrupted = None
            if message.HasField("pong") and message.pong.token == self._ping_token:
                self.round_trip = now - self._pinged
        if self.session.welcome is None:
            return
        if now - self._heard > (limit := self._silence_limit()):
            raise Disconnected("LOST", f"the server has sent nothing for {limit:g} s")
        if now < self._next_ping or not self.session.is_welcomed:
            return
        self._next_ping = now + PING_INTERVAL
        if not self._stream.has_unsent:
            self._ping_token += 1
            self._pinged = now
            self._stream.send(
                ClientMessage(
                    ping={"token": self._ping_token}, answered=self.session.calls.answered
                ).SerializeToString()
            )
