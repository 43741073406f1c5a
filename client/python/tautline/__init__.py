"""Bots and tests for Tautline: `connect` joins a server, and `launch` starts one."""

import pkgutil

from .batch import Batch, BodyRef, PartRef
from .client import Client, ConnectionStatus, connect
from .errors import Disconnected, LaunchError, OutcomeUnknown, Refused, TautlineError, TimedOut
from .events import WORLD_EVENTS, Event, NamedPart, Readings, Subscription
from .results import Added, Pending, Receipt, Stepped, Undone
from .room import (
    ClockState,
    Health,
    LatestEdit,
    Person,
    PersonRef,
    Role,
    RoomInfo,
    RoomStatus,
    RuleChanges,
    Rules,
    ServerStatus,
    Traffic,
    Value,
)
from .scene import Scene
from .server import Server, launch
from .vec2 import Vec2
from .world import (
    Body,
    BodyState,
    Box,
    Circle,
    Drive,
    Label,
    Reel,
    Rod,
    Route,
    Snapshot,
    Spring,
    String,
    Structure,
    Wall,
    Wrap,
    Zone,
)

# Or this package would hide the `tautline.v1` that protoc generates for a user.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "WORLD_EVENTS", "Added", "Batch", "Body", "BodyRef", "BodyState", "Box", "Circle", "Client", "ClockState",
    "ConnectionStatus", "Disconnected", "Drive", "Event", "Health", "Label", "LatestEdit", "LaunchError", "NamedPart",
    "OutcomeUnknown", "PartRef", "Pending", "Person", "PersonRef", "Readings", "Receipt", "Reel", "Refused", "Rod",
    "Role", "RoomInfo", "RoomStatus", "Route", "RuleChanges", "Rules", "Scene", "Server", "ServerStatus", "Snapshot",
    "Spring", "Stepped", "String", "Structure", "Subscription", "TautlineError", "TimedOut", "Traffic", "Undone",
    "Value", "Vec2", "Wall", "Wrap", "Zone", "connect", "launch",
]  # fmt: skip
