"""What surrounds a world: people, rules and a clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypedDict

Role: TypeAlias = Literal["player", "spectator", "host"]
Health: TypeAlias = Literal["well", "behind", "stuck", "recovering", "failed", "unknown"]
Value: TypeAlias = float | str | bool


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    color: int  # 0xRRGGBB
    role: Role
    muted: bool = False  # `Client.me` follows it only with the subscription `people`.


PersonRef: TypeAlias = int | str | Person


@dataclass(frozen=True)
class Rules:
    """They bind players, not hosts."""

    players_build: bool
    frozen: bool  # Players may only watch and talk.
    max_impulse: float  # N s; 0 for no cap.
    max_bodies: int  # In the world; 0 for no cap.
    keep_running: bool  # Step even when nobody is there.
    max_parts: int = 0  # Of all kinds together; 0 for no cap.
    locked: bool = False  # Nobody new may join.
    unlisted: bool = False  # Only hosts find it in the list of rooms.
    code: str = ""  # That joining needs. Lists show it only to hosts.
    seats: int = 0  # How many people may be players at once; 0 for no cap.
    matches: int = 0  # Above 0, players are seated in copies of the room, up to this many.
    close_after: float = 0  # s of being empty, after which it is closed and deleted; 0 for never.


class RuleChanges(TypedDict, total=False):
    """What is left out stays as it is."""

    players_build: bool
    frozen: bool
    max_impulse: float
    max_bodies: int
    keep_running: bool
    max_parts: int
    locked: bool
    unlisted: bool
    code: str
    seats: int
    matches: int
    close_after: float


@dataclass(frozen=True)
class ClockState:
    manual: bool  # The world moves only by steps.
    paused: bool
    speed: float  # Seconds of world time to a second of real time.


@dataclass(frozen=True)
class RoomInfo:
    rules: Rules
    clock: ClockState
    owners: Mapping[int, int]  # From a body to the person that a host has given it to.
    grabs: Mapping[int, int]  # From a person to the body that they hold.
    oldest_tick: int  # How far back a rewind can go.
    newest_tick: int | None  # After a rewind, how far forward another can go.
    run_start: int = 0  # The tick at which the latest run was set up.
    values: Mapping[str, Value] = field(default_factory=dict)  # Whole numbers are ints.


@dataclass(frozen=True)
class Traffic:
    bytes_sent: int
    bytes_received: int
    send_rate: float  # Bytes a second, lately.
    receive_rate: float


@dataclass(frozen=True)
class LatestEdit:
    verb: str  # As the protocol names it, such as "add".
    author: str  # The name that the person had then.
    tick: int


@dataclass(frozen=True)
class RoomStatus:
    name: str
    title: str
    tick: int
    bodies: int
    clients: int
    clock: ClockState
    running: bool  # False while it is paused, manual or empty.

    # These are filled in only by `Client.server_status`.
    people: tuple[Person, ...]
    mean_tick_cost: float  # s, over the latest few seconds of ticks.
    max_tick_cost: float
    ticks: int
    dropped_time: float  # s of real time given up by falling behind.
    traffic: Traffic
    trouble: str = ""  # For people: what is wrong, if anything.
    latest_edit: LatestEdit | None = None  # Since the server started.
    inexact_ticks: int = 0  # As in Readings.

    # And these also by `Client.rooms`.
    health: Health = "well"  # "unknown" comes from a newer server.
    parts: int = 0  # Of all kinds.
    rules: Rules | None = None  # None from an older server.
    needs_code: bool = False
    seats_taken: int = 0

    server: str = ""  # From `Client.server_status` in a group, the HOST:PORT that runs it. Empty while none does.


@dataclass(frozen=True)
class ServerStatus:
    rooms: tuple[RoomStatus, ...]
    uptime: float  # s
    stored: bool  # It has a data folder or a database.
    storage_trouble: str  # Empty unless that cannot be written just now.
    removed: tuple[Person, ...] = ()  # Those who are being kept out of any room.
    servers: tuple[str, ...] = ()  # Those of the group that answered, as HOST:PORT. None for a lone server.
