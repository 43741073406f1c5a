"""From the package's arguments to the fields of messages."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import SupportsFloat

from ._wire import Fields
from .room import Person, PersonRef, Value
from .scene import Scene, json_bytes, plain
from .vec2 import Pair
from .world import Part


def vector(pair: Pair) -> Fields:
    x, y = pair
    return {"x": float(x), "y": float(y)}


def by_id_or_name(ref: int | str) -> Fields:
    return {"name" if isinstance(ref, str) else "id": ref}


def part(ref: int | str | Part) -> Fields:
    if isinstance(ref, Part):
        return {f"{type(ref).__name__.lower()}_id": ref.id}
    return {"name" if isinstance(ref, str) else "body_id": ref}


def person(ref: PersonRef | None) -> Fields | None:
    return None if ref is None else by_id_or_name(ref.id if isinstance(ref, Person) else ref)


def value(name: str, given: Value | None) -> Fields:
    given = plain(given)
    if given is None:
        return {"name": name}
    if isinstance(given, bool | str):
        return {"name": name, "flag" if isinstance(given, bool) else "text": given}
    if not isinstance(given, SupportsFloat):
        raise TypeError(f"the value {name!r} must be a number, a str, a bool, or None to remove it, not {given!r}")
    return {"name": name, "number": float(given)}


def scene(source: Scene) -> Fields:
    if isinstance(source, Mapping):
        return {"text": json_bytes(source)}
    if isinstance(source, str) and not os.path.exists(source):
        return {"built_in": source}
    path = Path(source)
    return {"text": path.read_bytes(), "file_name": path.name}
