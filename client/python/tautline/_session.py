"""The client's side of the protocol. It has no socket, no thread and no clock."""

from collections import deque
from dataclasses import replace

from . import _decode
from ._calls import Calls
from ._generated import LONG_ANSWERED
from ._wire import ClientMessage, Fields, Message, enum_name
from .errors import Disconnected
from .events import Event, Readings
from .room import Person, RoomInfo
from .vec2 import Vec2
from .world import Route, Snapshot, Structure

PROTOCOL_VERSION = 1
MAX_KEPT_EVENTS = 65_536
MAX_KEPT_SNAPSHOTS = 64
MAX_ROUTE_RUNS = 65_536  # Of one snapshot, each of which holds about 80 wraps.
MAX_PEOPLE = 65_536  # Far more than a server lists.
MAX_ATTACHMENT_BYTES = 1024**3
MAX_STRUCTURE_BYTES = 1024**3  # Of one change.
EVENT_SUBSCRIPTIONS = ("impacts", "strings", "zones", "removals", "rest", "wraps", "messages", "presence")


class _Assembly:
    """Joins the parts of a snapshot, which come in order by TCP."""

    def __init__(self, first_sequence: int) -> None:
        self._first_sequence = first_sequence  # Added to the server's, which may start low again on a new connection.
        self._ids: list[int] = []
        self._motions: list[float] = []
        self._runs: list[Message] = []

        # Of the latest that was whole.
        self._whole: tuple[float, ...] = ()
        self._routes: dict[int, Route] = {}

    def add(self, part: Message, structure: Structure) -> Snapshot | None:
        if part.structure_version != structure.version or part.body_count != len(structure.bodies):
            raise ValueError("a snapshot came without its structure")
        if part.WhichOneof("bodies") is not None:  # Otherwise none has moved.
            if part.first == 0:
                self._ids, self._motions = [], []
            self._ids.extend(part.exact.ids)
            self._motions.extend(part.exact.motions)
            if len(self._motions) != 4 * len(self._ids):
                raise ValueError("a snapshot does not have four numbers for each body")
            if part.HasField("routes"):
                if part.routes.index != len(self._runs) or len(self._runs) == MAX_ROUTE_RUNS:
                    raise ValueError("a snapshot's routes are out of order, or too many")
                self._runs.append(part.routes)
            if len(self._ids) < part.body_count:
                return None
            if self._ids != list(structure.bodies):
                raise ValueError("a snapshot's bodies are not those of its structure")
            if len(self._runs) != part.route_runs:
                raise ValueError("a snapshot lacks some of its routes")
            self._whole = tuple(self._motions)
            self._routes, self._runs = _decode.routes(self._runs, structure.strings), []
        elif len(self._whole) != 4 * part.body_count:
            raise ValueError("a snapshot has no bodies")
        instant = (self._first_sequence + part.sequence, part.epoch, part.tick, part.time, part.clock_speed)
        return Snapshot(*instant, structure, self._whole, routes=self._routes)


class Session:
    # From the welcome on.
    me: Person
    room: RoomInfo

    def __init__(self, hello: Fields) -> None:
        self.welcome: Message = None  # The latest.
        self.calls = Calls(acknowledges=bool(hello.get("resumable")))
        self.snapshots: deque[Snapshot] = deque(maxlen=MAX_KEPT_SNAPSHOTS)
        self.events: deque[Event] = deque()
        self.people: dict[int, Person] = {}  # By id, in the order of arrival.
        self.pointers: dict[int, Vec2] = {}
        self.readings: Readings | None = None
        self.world_has_begun = False

        self._hello = ClientMessage(hello=hello).hello
        self._next_event = 0
        self.hang_up()

    def hang_up(self) -> None:
        """Forgets all that belongs to one connection."""
        self.is_welcomed = False
        self._repeat_asked = False
        self._structure = Structure()
        self._change: list[Message] = []
        self._change_bytes = 0
        first_sequence = self.snapshots[-1].sequence if self.snapshots else 0
        self._assembly = _Assembly(first_sequence)
        self._state_assembly = _Assembly(first_sequence)
        self._state: Snapshot | None = None
        self._attachment: bytearray | None = None

    def hello(self) -> bytes:
        """The first message of each connection."""
        message = ClientMessage(hello=self._hello, answered=self.calls.answered)
        if self.welcome is not None:
            hello, resume = message.hello, message.hello.resume
            hello.room = self.welcome.room_name or hello.room
            hello.profile.name, hello.profile.color = self.me.name, self.me.color
            resume.player_id, resume.token = self.welcome.player_id, self.welcome.resume_token
            resume.next_event, resume.last_reply = self._next_event, self.calls.last_reply
        return bytes(message.SerializeToString())

    def has_room_for(self, verb: str) -> bool:
        return self.is_welcomed and self.calls.has_room_for(verb)

    def ask_for_repeat(self) -> bytes | None:
        """The bytes that ask for one more snapshot of a world that stands still, unless one is coming."""
        if self._repeat_asked or not self.is_welcomed or not self.snapshots or self.snapshots[-1].clock_speed != 0:
            return None
        self._repeat_asked = True
        return bytes(ClientMessage(ack={}).SerializeToString())

    def receive(self, message: Message) -> list[bytes]:
        """Returns what to send. Raises Disconnected if the server closes, and ValueError if it breaks the protocol."""
        kind = message.WhichOneof("kind")
        if kind == "close":
            raise Disconnected(enum_name(message.close, "reason"), message.close.message, message.close.room)
        if (kind == "welcome") == self.is_welcomed:
            raise ValueError("a welcome must be the first message, and only the first")
        match kind:  # Other kinds are skipped, since they may come from a newer server.
            case "welcome":
                return self._take_welcome(message.welcome)
            case "structure":
                self.world_has_begun = True
                self._take_structure(message.structure)
            case "snapshot":
                self._repeat_asked &= message.snapshot.first > 0
                self._keep(self._assembly.add(message.snapshot, self._structure))
            case "state":
                self._state = self._state_assembly.add(message.state, self._structure)
                self._keep(self._state)
            case "attachment":
                self._attachment = self._attachment or bytearray()
                self._attachment += message.attachment.bytes
                if len(self._attachment) > MAX_ATTACHMENT_BYTES:
                    raise ValueError(f"an attachment is over {MAX_ATTACHMENT_BYTES} bytes")
            case "reply":
                self._take_reply(message.reply)
                return self.calls.take_due()
            case "room":
                self.room = _decode.room_info(message.room)
            case "people":
                self.people = {person.id: _decode.person(person) for person in message.people.people}
            case "people_change":
                self._take_people_change(message.people_change)
            case "pointers":
                self.pointers = {one.person: _decode.vector(one.position) for one in message.pointers.pointers}
            case "events":
                self._take_events(message.events)
            case "readings":
                self.readings = _decode.readings(message.readings)
        if kind in ("people", "people_change") and (own := self.people.get(self.me.id)):
            self.me = replace(self.me, muted=own.muted)
        return []

    def _take_welcome(self, welcome: Message) -> list[bytes]:
        has_resumed = self.welcome is not None and welcome.player_id == self.welcome.player_id
        wants_events = any(getattr(self._hello.subscription, kind) for kind in EVENT_SUBSCRIPTIONS)
        if self.welcome is not None and not has_resumed and wants_events:
            self._keep_event(Event("gap"))
        self.welcome, self.is_welcomed = welcome, True
        self.me = _decode.person(welcome.person)
        self.room = _decode.room_info(welcome.room)
        self._next_event = welcome.next_event
        return self.calls.hear_welcome(welcome, has_resumed)

    def _take_structure(self, part: Message) -> None:
        if part.from_version not in (0, self._structure.version):
            raise ValueError(f"a change is from structure {part.from_version}, not {self._structure.version}")
        self._change.append(part)
        self._change_bytes += part.ByteSize()
        if self._change_bytes > MAX_STRUCTURE_BYTES:
            raise ValueError(f"a change to the structure is over {MAX_STRUCTURE_BYTES} bytes")
        if part.last:
            self._structure = _decode.structure(self._structure if part.from_version else Structure(), self._change)
            self._change, self._change_bytes = [], 0

    def _keep(self, snapshot: Snapshot | None) -> None:
        if snapshot is not None and (not self.snapshots or snapshot.sequence > self.snapshots[-1].sequence):
            self.snapshots.append(snapshot)

    def _take_reply(self, reply: Message) -> None:
        call = self.calls.take(reply)
        if call is None:
            return
        # Other replies, and refusals, may pass between a long answer's parts.
        if call.verb in LONG_ANSWERED and not reply.HasField("refusal"):
            if self._state is None and self._attachment is None and self.calls.ask_again(call, reply):
                return
            call.state, self._state = self._state, None
            call.attachment, self._attachment = bytes(self._attachment or b""), None
        if call.verb == "subscribe" and not reply.HasField("refusal"):
            self._hello.subscription.CopyFrom(call.message.command.subscribe)
        call.reply = reply if call.step_reply is None or reply.HasField("refusal") else call.step_reply

    def _take_people_change(self, change: Message) -> None:
        for gone in change.left:
            self.people.pop(gone, None)
        self.people.update((person.id, _decode.person(person)) for person in change.people)
        if len(self.people) > MAX_PEOPLE:
            raise ValueError(f"it lists over {MAX_PEOPLE} people")

    def _take_events(self, message: Message) -> None:
        self._next_event = message.next
        for event in message.events:
            self._keep_event(_decode.event(event))

    def _keep_event(self, event: Event) -> None:
        if len(self.events) < MAX_KEPT_EVENTS - 1:
            self.events.append(event)
        elif self.events[-1].kind != "gap":
            self.events.append(Event("gap"))
