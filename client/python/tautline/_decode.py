"""From the server's messages to the package's types."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from itertools import accumulate
from typing import TypeVar, cast

from ._generated import decode_body, decode_label, decode_rod, decode_spring, decode_string, decode_wall
from ._part import tag
from ._wire import TURN_CCW, Message, enum_name
from .events import Event, EventKind, NamedPart, PartKind, Readings
from .results import Added, Receipt
from .room import (
    ClockState,
    Health,
    LatestEdit,
    Person,
    Role,
    RoomInfo,
    RoomStatus,
    Rules,
    ServerStatus,
    Traffic,
    Value,
)
from .vec2 import Vec2
from .world import Box, Circle, Route, String, Structure, Wrap, Zone

_T = TypeVar("_T")
_ROLES: dict[str, Role] = {"ROLE_PLAYER": "player", "ROLE_HOST": "host"}


def vector(m: Message) -> Vec2:
    return Vec2(m.x, m.y)


def _box(m: Message) -> Box:
    return Box(vector(m.min), vector(m.max))


def _zone(m: Message) -> Zone:
    return Zone(*tag(m), _box(m.box) if m.HasField("box") else Circle(vector(m.circle.center), m.circle.radius))


def structure(before: Structure, change: Sequence[Message]) -> Structure:
    def changed(old: Mapping[int, _T], kind: str, decode: Callable[[Message], _T]) -> dict[int, _T]:
        parts = dict(old)
        for piece in change:
            for removed in parts.keys() & set(getattr(piece, f"removed_{kind}")):
                del parts[removed]
            parts.update((entry.id, decode(entry)) for entry in getattr(piece, kind))
        return {key: parts[key] for key in sorted(parts)}  # A reset or an undo brings back low ids.

    settings = change[-1].settings
    return Structure(
        version=change[-1].version,
        title=settings.title,
        gravity=vector(settings.gravity),
        tick_rate=settings.tick_rate,
        bounds=_box(settings.bounds) if settings.HasField("bounds") else None,
        bodies=changed(before.bodies, "bodies", decode_body),
        strings=changed(before.strings, "strings", decode_string),
        walls=changed(before.walls, "walls", decode_wall),
        zones=changed(before.zones, "zones", _zone),
        rods=changed(before.rods, "rods", decode_rod),
        springs=changed(before.springs, "springs", decode_spring),
        labels=changed(before.labels, "labels", decode_label),
    )


def routes(runs: Sequence[Message], strings: Mapping[int, String]) -> dict[int, Route]:
    over: dict[int, list[Wrap]] = {}
    reeled: dict[int, float] = {}
    for run in runs:
        for string, body, turn, angle in zip(accumulate(run.strings), run.bodies, run.turns, run.angles, strict=True):
            over.setdefault(string, []).append(Wrap(body, "ccw" if turn == TURN_CCW else "cw", angle))
        reeled.update(zip(accumulate(run.reeled), run.lengths, strict=True))
    ids = sorted(over.keys() | reeled.keys())
    if not all(one in strings for one in ids):
        raise ValueError("a snapshot has the route of a string that its structure lacks")
    return {one: Route(reeled.get(one, strings[one].length), tuple(over.get(one, ()))) for one in ids}


def receipt(reply: Message) -> Receipt:
    return Receipt(reply.epoch, reply.tick)


def added(reply: Message) -> Added:
    def ids(kind: str) -> tuple[int, ...]:
        runs = [getattr(one, kind) for one in reply.batch_added or [reply.added]]
        return tuple(part for run in runs for part in range(run.first, run.first + run.count))

    kinds = ["bodies", "strings", "walls", "zones", "rods", "springs", "labels"]
    return Added(reply.epoch, reply.tick, *map(ids, kinds))


def person(m: Message) -> Person:
    return Person(m.id, m.name, m.color, _ROLES.get(enum_name(m, "role"), "spectator"), m.muted)


def _clock(m: Message) -> ClockState:
    return ClockState(m.manual, m.paused, m.speed)


def _rules(m: Message) -> Rules:
    return Rules(**{field.name: getattr(m, field.name) for field in fields(Rules)})


def _value(m: Message) -> Value:
    value: Value = getattr(m, m.WhichOneof("kind"))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def room_info(m: Message) -> RoomInfo:
    return RoomInfo(
        rules=_rules(m.rules),
        clock=_clock(m.clock),
        owners={claim.body: claim.person for claim in m.owners},
        grabs={claim.person: claim.body for claim in m.grabs},
        oldest_tick=m.oldest_tick,
        newest_tick=m.newest_tick if m.HasField("newest_tick") else None,
        run_start=m.run_start,
        values={one.name: _value(one) for one in m.values if one.WhichOneof("kind")},
    )


def _named_part(m: Message) -> NamedPart:
    return NamedPart(cast(PartKind, enum_name(m, "kind").lower()), m.id, m.name)


def event(m: Message) -> Event:
    return Event(
        kind=cast(EventKind, enum_name(m, "kind").lower()),
        epoch=m.epoch,
        tick=m.tick,
        time=m.time,
        subject=_named_part(m.subject),
        other=_named_part(m.other),
        impulse=m.impulse,
        point=vector(m.point),
        normal=vector(m.normal),
        sender=person(m.sender) if m.HasField("sender") else None,
        recipient=m.recipient,
        text=m.text,
        person=person(m.person) if m.HasField("person") else None,
    )


def readings(m: Message) -> Readings:
    return Readings(
        *(m.epoch, m.tick, m.time, m.kinetic_energy, m.potential_energy, vector(m.momentum)),
        tensions=dict(zip(m.strings, m.tensions, strict=True)),
        inexact_ticks=m.inexact_ticks,
        rod_tensions=dict(zip(m.rods, m.rod_tensions, strict=True)),
        spring_tensions=dict(zip(m.springs, m.spring_tensions, strict=True)),
    )


def _room_status(m: Message) -> RoomStatus:
    edit = m.latest_edit
    return RoomStatus(
        name=m.name,
        title=m.title,
        tick=m.tick,
        bodies=m.bodies,
        clients=m.clients,
        clock=_clock(m.clock),
        running=m.running,
        people=tuple(map(person, m.people)),
        mean_tick_cost=m.mean_tick_cost,
        max_tick_cost=m.max_tick_cost,
        ticks=m.ticks,
        dropped_time=m.dropped_time,
        traffic=Traffic(m.traffic.bytes_sent, m.traffic.bytes_received, m.traffic.send_rate, m.traffic.receive_rate),
        trouble=m.trouble,
        latest_edit=LatestEdit(edit.verb, edit.author, edit.tick) if m.HasField("latest_edit") else None,
        inexact_ticks=m.inexact_ticks,
        health=cast(Health, enum_name(m, "health").lower()),
        parts=m.parts,
        rules=_rules(m.rules) if m.HasField("rules") else None,
        needs_code=m.needs_code,
        seats_taken=m.seats_taken,
        server=m.server,
    )


def server_status(m: Message) -> ServerStatus:
    rooms = tuple(map(_room_status, m.rooms))
    return ServerStatus(rooms, m.uptime, m.stored, m.storage_trouble, tuple(map(person, m.removed)), tuple(m.servers))
