"""A connection to a room, and its verbs."""

import dataclasses
import os
import secrets
import ssl
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Self

from . import _decode, _encode, _wire
from ._calls import Call
from ._connection import Connection, check_timeout
from ._session import PROTOCOL_VERSION
from ._wire import Fields
from .batch import Batch, BodyRef, Editing
from .errors import Disconnected, TimedOut
from .events import WORLD_EVENTS, Event, Readings, Subscription
from .results import Pending, Receipt, Stepped
from .room import Person, PersonRef, RoomInfo, RoomStatus, RuleChanges, ServerStatus, Value
from .scene import Scene
from .vec2 import Pair, Vec2
from .world import Snapshot


@dataclasses.dataclass(frozen=True)
class ConnectionStatus:
    round_trip: float  # s, of the latest ping; 0 before the first.
    ended: Disconnected | None
    room: str = ""  # The one that it asked for, or the match that it was given. Empty from an older server.
    reconnecting: Disconnected | None = None  # Why, while it is.


class Client(Editing):
    """A connection to a server, and a replica of its world that is kept current in the background. See `connect`.

    Any thread may call any method. Those that wait raise TimedOut after `timeout`, and Disconnected once the connection
    has ended. The others go on giving the last that was known. A command waits for its answer, and raises Refused if
    the server says no.
    """

    def __init__(self, connection: Connection, ask_for_repeats: bool = True) -> None:
        self._asks_for_repeats = ask_for_repeats
        self._connection = connection
        self._session = connection.session
        self._forgotten_copies: list[int] = []  # Their ids; see Copies.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leaves. Commands that have no answer yet may or may not apply."""
        self._connection.close()

    @property
    def timeout(self) -> float:
        """In seconds, for each call that waits."""
        return self._connection.timeout

    @timeout.setter
    def timeout(self, timeout: float) -> None:
        self._connection.timeout = check_timeout(timeout)

    def status(self) -> ConnectionStatus:
        connection = self._connection
        reconnecting = None if connection.ended else connection.interrupted
        return ConnectionStatus(connection.round_trip, connection.ended, self._session.welcome.room_name, reconnecting)

    # Watching.

    def latest(self) -> Snapshot:
        """The newest state that has arrived, as a snapshot or as an answer."""
        self._ask_for_repeat()
        return self._latest()

    def state(self) -> Snapshot:
        """Asks the server for its state, which shows every command that this client sent before."""
        return _state_of(self._call("get_state", {}))

    def next_snapshot(self, after_sequence: int, patience: float) -> Snapshot | None:
        """Waits up to `patience` (s) for the oldest of the 64 kept whose sequence is above `after_sequence`."""
        return self._next_snapshot(after_sequence, patience, repeats=True)

    def wait_until(self, condition: Callable[[Snapshot], object]) -> Snapshot:
        """Returns the first snapshot, from `latest` on, that meets the condition."""
        return self._wait_until(condition, repeats=True)

    def wait_for_tick(self, tick: int) -> Snapshot:
        """That tick or a later one."""
        return self._wait_until(lambda world: world.tick >= tick, repeats=False)

    def export_scene(self) -> str:
        """The text of a scene file that loads to the world as it is now."""
        return self._call("export_scene", {}).attachment.decode()

    # Playing. Pushes and edits are in Editing.

    def grab(self, body: BodyRef, target: Pair) -> Receipt:
        """Pulls the body towards `target` with a bounded force, until the next grab, `let_go`, or this client goes."""
        return self._do("grab", {"body": _encode.by_id_or_name(body), "target": _encode.vector(target)})

    def let_go(self) -> Receipt:
        return self._do("let_go", {})

    # People and events.

    def me(self) -> Person:
        return self._session.me

    def room(self) -> RoomInfo:
        return self._session.room

    def set_profile(self, name: str, color: int | None = None) -> Receipt:
        receipt = self._do("set_profile", {"name": name, "color": color})
        me = self._session.me
        self._session.me = dataclasses.replace(me, name=name, color=me.color if color is None else color)
        return receipt

    def point(self, position: Pair | None) -> None:
        """Shows the others where this client points, or that it points nowhere."""
        self._connection.tell(point={} if position is None else {"position": _encode.vector(position)})

    def say(self, text: str, recipient: PersonRef | None = None) -> Receipt:
        return self._do("say", {"text": text, "recipient": _encode.person(recipient)})

    def subscribe(self, wanted: Subscription) -> Receipt:
        """Replaces the subscription, which the next five depend on."""
        return self._do("subscribe", vars(wanted))

    def people(self) -> list[Person]:
        with self._connection.changed:
            return list(self._session.people.values())

    def pointers(self) -> dict[int, Vec2]:
        """By the person's id."""
        return dict(self._session.pointers)

    def readings(self) -> Readings | None:
        return self._session.readings

    def take_events(self) -> list[Event]:
        with self._connection.changed:
            events = list(self._session.events)
            self._session.events.clear()
        return events

    def next_event(self, patience: float) -> Event | None:
        """Waits up to `patience` (s)."""
        events = self._session.events
        return self._connection.poll(lambda: events.popleft() if events else None, patience)

    def rooms(self) -> list[RoomStatus]:
        return list(self._server_status("list_rooms").rooms)

    # The clock. These and all that follow are for hosts, except that a barrier's members may step.

    def step(self, ticks: int = 1, edits: Batch | None = None, events: Subscription = WORLD_EVENTS) -> Stepped:
        """Applies `edits`, and then moves the world on as fast as the server can, all in one round trip.

        It pauses a running clock. It times out only if the world stops moving.
        """
        return self.step_async(ticks, edits, events).result()

    def step_async(
        self, ticks: int = 1, edits: Batch | None = None, events: Subscription = WORLD_EVENTS
    ) -> Pending[Stepped]:
        """The same in two halves, so that one thread can bring several bots to a barrier."""
        fields = {"ticks": ticks, "edits": edits and {"edits": edits.commands}, "events": vars(events)}
        call = self._connection.submit("step", fields)
        return Pending(lambda: _stepped(self._connection.finish(call)))

    def step_until(self, condition: Callable[[Stepped], object], max_ticks: int) -> Stepped:
        """Steps a tick at a time until the condition holds, or raises TimedOut.

        The condition sees one tick's events, and the result has those of all the ticks.
        """
        events: list[Event] = []
        for _ in range(max_ticks):
            stepped = self.step()
            events += stepped.events
            if condition(stepped):
                return dataclasses.replace(stepped, events=tuple(events))
        raise TimedOut(f"the condition did not hold within {max_ticks} ticks")

    def set_barrier(self, members: Sequence[str], timeout: float = 5) -> Receipt:
        """From now on the world moves when the people of these names have each asked to step.

        Their edits apply in this order. If one has not asked `timeout` (s) after the first, the others are refused with
        its name. No members takes the barrier away.
        """
        if isinstance(members, str):
            raise TypeError("a barrier takes a list of names, not one string")
        return self._do("set_barrier", {"members": list(members), "timeout": timeout})

    def pause(self, *, all_rooms: bool = False) -> Receipt:
        """If only some of all rooms refuse, the others keep the change, and the error's message counts them."""
        return self._do("set_clock", {"paused": True}, all_rooms)

    def resume(self, *, all_rooms: bool = False) -> Receipt:
        return self._do("set_clock", {"paused": False}, all_rooms)

    def set_speed(self, speed: float) -> Receipt:
        """From 0.01 to 1."""
        return self._do("set_clock", {"speed": speed})

    def set_manual_clock(self, manual: bool) -> Receipt:
        return self._do("set_clock", {"manual": manual})

    def start_run(self) -> Receipt:
        """Makes the present tick `room().run_start`."""
        return self._do("start_run", {})

    # Each of these but `save` begins a new epoch.

    def rewind(self, tick: int, keep_commands: bool = False) -> Receipt:
        """Pauses at a tick from `room().oldest_tick` on, as its snapshot showed it or after that tick's commands."""
        return self._do("rewind", {"tick": tick, "keep_commands": keep_commands})

    def reset(self) -> Receipt:
        """Goes back to the scene as it was loaded. Its parts have their old ids again."""
        return self._do("reset", {})

    def load(self, scene: Scene) -> Receipt:
        return self._do("load", _encode.scene(scene))

    def save(self, name: str) -> Receipt:
        return self._do("save", {"name": name})

    def restore(self, name: str) -> Receipt:
        return self._do("restore", {"name": name})

    # Running the room and the server.

    def set_rules(self, changes: RuleChanges, *, all_rooms: bool = False) -> Receipt:
        """As in `{"frozen": True}`."""
        return self._do("set_rules", dict(changes), all_rooms)

    def set_values(self, changes: Mapping[str, Value | None]) -> Receipt:
        """As in `{"red": 3, "winner": None}`, which removes the second. Everyone finds them in `room().values`."""
        return self._do("set_values", {"values": [_encode.value(*change) for change in changes.items()]})

    def give(self, body: BodyRef, owner: PersonRef | None) -> Receipt:
        """Then no other player may touch the body. Without an owner it is everyone's again."""
        return self._do("give", {"body": _encode.by_id_or_name(body), "person": _encode.person(owner)})

    def kick(self, person: PersonRef, *, all_rooms: bool = False) -> Receipt:
        """Keeps the person out of this room for five minutes, or out of all rooms until they are readmitted."""
        return self._do("kick", _encode.person(person) or {}, all_rooms)

    def readmit(self, person: PersonRef) -> Receipt:
        return self._do("readmit", _encode.person(person) or {})

    def mute(self, person: PersonRef, muted: bool = True) -> Receipt:
        """In every room."""
        return self._do("mute", {"person": _encode.person(person), "muted": muted})

    def send_to_room(self, people: Sequence[PersonRef], room: str) -> Receipt:
        """From any room, all or none. Their connections end with "MOVED", and the room admits them even if locked."""
        if isinstance(people, str):
            raise TypeError("it takes a list of people, not one string")
        return self._do("send_to_room", {"people": [_encode.person(person) for person in people], "room": room})

    def create_room(
        self,
        name: str,
        scene: Scene | None = None,
        *,
        copy_of: str | None = None,
        rules: RuleChanges | None = None,
        manual_clock: bool | None = None,
    ) -> None:
        """From a scene, or as a copy of a room with its rules and clock, or else with the playground."""
        if scene is not None and copy_of is not None:
            raise ValueError("a room is made from `scene` or from `copy_of`, not both")
        source: Fields = {"copy_of": copy_of} if scene is None else {"scene": _encode.scene(scene)}
        self._do("create_room", {"name": name, **source, "rules": rules, "clock": {"manual": manual_clock}})

    def close_room(self, name: str) -> None:
        """Also deletes what is stored of it."""
        self._do("close_room", {"name": name})

    def server_status(self) -> ServerStatus:
        return self._server_status("get_status")

    def _latest(self) -> Snapshot:
        kept = self._session.snapshots
        return self._connection.wait(lambda: kept[-1] if kept else None, "the room to show its world")

    def _ask_for_repeat(self) -> None:
        if self._asks_for_repeats:
            self._connection.ask_for_repeat()

    def _next_snapshot(self, after_sequence: int, patience: float, repeats: bool) -> Snapshot | None:
        def find() -> Snapshot | None:
            found = next((s for s in self._session.snapshots if s.sequence > after_sequence), None)
            if found is None and repeats:
                self._ask_for_repeat()
            return found

        return self._connection.poll(find, patience)

    def _wait_until(self, condition: Callable[[Snapshot], object], repeats: bool) -> Snapshot:
        deadline = time.monotonic() + self.timeout
        seen = self._latest()
        while not condition(seen):
            left = deadline - time.monotonic()
            if left <= 0 or (newer := self._next_snapshot(seen.sequence, left, repeats)) is None:
                raise TimedOut(f"the condition did not hold within {self.timeout:g} s; the tick is {seen.tick}")
            seen = newer
        return seen

    def _server_status(self, verb: str) -> ServerStatus:
        return _decode.server_status(_wire.ServerStatus.FromString(self._call(verb, {}).attachment))

    def _do(self, verb: str, fields: Fields, all_rooms: bool = False) -> Receipt:
        return _decode.receipt(self._call(verb, fields, all_rooms).reply)


def _state_of(call: Call) -> Snapshot:
    if call.state is None:
        raise Disconnected("PROTOCOL", f"the server answered `{call.verb}` without the state")
    return call.state


def _stepped(call: Call) -> Stepped:
    state = _state_of(call)
    events = tuple(map(_decode.event, _wire.Events.FromString(call.attachment).events))
    if call.step_reply is not None:  # Its own answer was lost with a connection.
        events = (Event("gap"),)
    instant = (state.sequence, state.epoch, state.tick, state.time, state.clock_speed)
    return Stepped(*instant, state.structure, state.motions, events, _decode.added(call.reply), routes=state.routes)


def connect(
    address: str = "localhost:7777",
    *,
    room: str = "main",
    name: str | None = None,
    color: int | None = None,
    spectator: bool = False,
    host_token: str | None = None,
    password: str | None = None,
    key: str = "",
    subscription: Subscription | None = None,
    tls: bool | ssl.SSLContext = False,
    tls_ca: str | os.PathLike[str] | None = None,
    timeout: float = 10,
    ask_for_repeats: bool = True,
    wait_for_world: bool = True,
    code: str = "",
    reconnect: float = 0,
) -> Client:
    """Joins the server at "HOST", "HOST:PORT" or "[IPV6]:PORT", and returns once the world is known.

    `host_token` and `password` default to TAUTLINE_HOST_TOKEN and TAUTLINE_PASSWORD. `key` is a secret by which the
    client is the same person each time. `tls_ca` is a PEM file of certificates to trust in place of the system's, and
    implies `tls`. `timeout` (s) is for joining, and for each call that waits. `code` is the room's, if it needs one.

    The server sends nothing of a world that stands still and has not changed. With `ask_for_repeats`, `latest`,
    `next_snapshot` and `wait_until` ask for such repeats, so that a program that looks sees them come.

    Without `wait_for_world` it returns at the server's welcome, and the first call that needs the world waits for it.
    So it does for a host whose room is too busy to show its world.

    For `reconnect` seconds it tries to mend a broken connection. Commands wait meanwhile, and none applies twice.
    """
    hello = {
        "protocol_version": PROTOCOL_VERSION,
        "room": room,
        "code": code,
        "profile": {"name": name, "color": color},
        "spectator": spectator,
        "host_token": _secret(host_token, "TAUTLINE_HOST_TOKEN"),
        "password": _secret(password, "TAUTLINE_PASSWORD"),
        "key": (key or (secrets.token_hex() if reconnect else "")).encode(),
        "subscription": subscription and vars(subscription),
        "people_changes": True,
        "no_repeats": True,
    }
    connection = Connection(address, _tls_context(tls, tls_ca), hello, timeout, wait_for_world, reconnect)
    return Client(connection, ask_for_repeats)


def _secret(given: str | None, variable: str) -> bytes:
    return os.fsencode(os.environ.get(variable, "") if given is None else given)


def _tls_context(tls: bool | ssl.SSLContext, tls_ca: str | os.PathLike[str] | None) -> ssl.SSLContext | None:
    if isinstance(tls, ssl.SSLContext):
        if tls_ca is not None:
            raise ValueError("`tls_ca` cannot be used with an SSLContext; load the certificates into that")
        return tls
    if not tls and tls_ca is None:
        return None
    try:
        context = ssl.create_default_context(cafile=tls_ca)
    except OSError as error:
        raise Disconnected("TLS_FAILED", f"cannot read certificates from {tls_ca}: {error}") from None
    if tls_ca is not None:
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # Trust those that are not roots too.
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    return context
