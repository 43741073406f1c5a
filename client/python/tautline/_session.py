"""The client's side of the protocol. It has no socket, no thread and no clock."""

from collections import deque
from dataclasses import dataclass, replace

from . import _decode
from ._generated import LONG_ANSWERED
from ._wire import ClientMessage, Fields, Message, enum_name
from .errors import Disconnected, Refused
from .events import Event, Readings
from .room import Person, RoomInfo
from .vec2 import Vec2
from .world import Route, Snapshot, Structure

PROTOCOL_VERSION = 1
MAX_LONG_ANSWERS = 8  # That the server lets one client await.
MAX_KEPT_EVENTS = 65_536
MAX_KEPT_SNAPSHOTS = 64
MAX_ROUTE_RUNS = 65_536  # Of one snapshot, each of which holds about 80 wraps.
MAX_PEOPLE = 65_536  # Far more than a server lists.
MAX_ATTACHMENT_BYTES = 1024**3
MAX_STRUCTURE_BYTES = 1024**3  # Of one change.


@dataclass
class Call:
    """A command, and its answer once `reply` is set."""

    verb: str
    reply: Message = None
    state: Snapshot | None = None
    attachment: bytes = b""


class _Assembly:
    """Joins the parts of a snapshot, which come in order by TCP."""

    def __init__(self) -> None:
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
        instant = (part.sequence, part.epoch, part.tick, part.time, part.clock_speed)
        return Snapshot(*instant, structure, self._whole, routes=self._routes)


class Session:
    # From the welcome on.
    me: Person
    room: RoomInfo

    def __init__(self) -> None:
        self.welcome: Message = None
        self.snapshots: deque[Snapshot] = deque(maxlen=MAX_KEPT_SNAPSHOTS)
        self.events: deque[Event] = deque()
        self.people: dict[int, Person] = {}  # By id, in the order of arrival.
        self.pointers: dict[int, Vec2] = {}
        self.readings: Readings | None = None
        self.world_has_begun = False

        self._repeat_asked = False
        self._structure = Structure()
        self._change: list[Message] = []
        self._change_bytes = 0
        self._assembly = _Assembly()
        self._state_assembly = _Assembly()
        self._state: Snapshot | None = None
        self._attachment = bytearray()
        self._calls: dict[int, Call] = {}
        self._last_number = 0

    def has_room_for(self, verb: str) -> bool:
        if not self._calls:
            return True
        if len(self._calls) >= self.welcome.command_window:
            return False
        return verb not in LONG_ANSWERED or (
            sum(call.verb in LONG_ANSWERED for call in self._calls.values()) < MAX_LONG_ANSWERS
        )

    def command(self, verb: str, fields: Fields, all_rooms: bool = False) -> tuple[Call, bytes]:
        """Numbers a command, whose bytes must then be sent. If it raises, no number is used up."""
        number = self._last_number + 1
        message = ClientMessage(command={"number": number, verb: fields, "all_rooms": all_rooms}).SerializeToString()
        if len(message) > (limit := self.welcome.max_message_bytes):
            raise Refused("OVER_LIMIT", f"the command is {len(message)} bytes, and the server takes at most {limit}")
        self._last_number = number
        self._calls[number] = Call(verb)
        return self._calls[number], message

    def ask_for_repeat(self) -> bytes | None:
        """The bytes that ask for one more snapshot of a world that stands still, unless one is coming."""
        if self._repeat_asked or not self.snapshots or self.snapshots[-1].clock_speed != 0:
            return None
        self._repeat_asked = True
        return bytes(ClientMessage(ack={}).SerializeToString())

    def receive(self, message: Message) -> None:
        """Raises Disconnected if the server closes, and ValueError if it breaks the protocol."""
        kind = message.WhichOneof("kind")
        if kind == "close":
            raise Disconnected(enum_name(message.close, "reason"), message.close.message, message.close.room)
        if (kind == "welcome") != (self.welcome is None):
            raise ValueError("a welcome must be the first message, and only the first")
        match kind:  # Other kinds are skipped, since they may come from a newer server.
            case "welcome":
                self.welcome = message.welcome
                self.me = _decode.person(self.welcome.person)
                self.room = _decode.room_info(self.welcome.room)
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
                self._attachment += message.attachment.bytes
                if len(self._attachment) > MAX_ATTACHMENT_BYTES:
                    raise ValueError(f"an attachment is over {MAX_ATTACHMENT_BYTES} bytes")
            case "reply":
                self._take_reply(message.reply)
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
        call = self._calls.pop(reply.number, None)
        if call is None:
            raise ValueError(f"command {reply.number} awaits no reply")
        # Other replies, and refusals, may pass between a long answer's parts.
        if call.verb in LONG_ANSWERED and not reply.HasField("refusal"):
            call.state, self._state = self._state, None
            call.attachment, self._attachment = bytes(self._attachment), bytearray()
        call.reply = reply

    def _take_people_change(self, change: Message) -> None:
        for gone in change.left:
            self.people.pop(gone, None)
        self.people.update((person.id, _decode.person(person)) for person in change.people)
        if len(self.people) > MAX_PEOPLE:
            raise ValueError(f"it lists over {MAX_PEOPLE} people")

    def _take_events(self, message: Message) -> None:
        for event in message.events:
            if len(self.events) < MAX_KEPT_EVENTS - 1:
                self.events.append(_decode.event(event))
            elif self.events[-1].kind != "gap":
                self.events.append(Event("gap"))
