"""Writes what the Python and JavaScript packages know of parts and commands."""

import json
import textwrap
from itertools import takewhile

from .description import Description, Fact, Key, Kind, descriptors
from .text import NOTICE, camel_case, comment, lines, number

PYTHON_TYPES = {
    "number": "float",
    "count": "int",
    "serial": "int",
    "bool": "bool",
    "vector": "Vec2",
    "body": "int",
    "anchor": "str",
    "groups": "tuple[int, ...]",
    "line": "str",
}
TYPED_IN = ("number", "bool", "vector")  # The keys that the inspector has fields for.


def python_default(field: Key | Fact) -> str:
    if isinstance(field, Fact):
        return "Vec2(0, 0)" if field.type == "vector" else "0"
    value = field.default
    if field.may_be_none:
        return "None"
    if field.type == "bool":
        return str(bool(value))
    if isinstance(value, str | tuple):
        return json.dumps(value) if value else "()"
    if isinstance(value, list):
        return f"Vec2({number(value[0])}, {number(value[1])})"
    return "" if value is None else number(value)


def python_class(kind: Kind, is_part: bool) -> str:
    # The last fields have defaults, so that a new one breaks no call.
    defaulted = list(takewhile(python_default, reversed(kind.traits)))

    def member(field: Key | Fact) -> str:
        if isinstance(field, Key) and field.may_be_none:
            declared = f"{field.name}: {PYTHON_TYPES.get(field.type, field.of)} | None"
        else:
            declared = f"{field.name}: {PYTHON_TYPES[field.type]}"
        return comment("#", field.help) + declared + (f" = {python_default(field)}" if field in defaulted else "")

    def decoded(field: Key | Fact) -> str:
        value = f"m.{field.name}"
        if field.type == "vector":
            value = f"Vec2({value}.x, {value}.y)"
        if field.type == "groups":
            value = f"tuple({value})"
        if field.type == "anchor":
            value = f'word(m, "{field.name}")'
        if isinstance(field, Key) and field.type == "object":
            value = f"decode_{field.of.lower()}({value})"
        if isinstance(field, Key) and (field.is_optional or field.may_be_none):
            value += f' if m.HasField("{field.name}") else {python_default(field)}'
        return value + ","

    about = textwrap.wrap(f'"""{kind.help}"""', 116)
    return f"""@dataclass(frozen=True)
class {kind.name}{"(Part)" if is_part else ""}:
{lines(about, 4)}

{lines(map(member, kind.traits), 4)}


def decode_{kind.name.lower()}(m: Message) -> {kind.name}:
    return {kind.name}(
{lines([*(["*tag(m),"] if is_part else []), *map(decoded, kind.traits)], 8)}
    )
"""


def python(description: Description) -> str:
    long_answered = [command.name for command in description.commands if command.has_long_answer]
    head = f"""# {NOTICE}
# fmt: off
from dataclasses import dataclass

from ._part import Part, tag, word
from ._wire import Message
from .vec2 import Vec2

LONG_ANSWERED = frozenset({json.dumps(long_answered, indent=4)})
"""
    objects = [python_class(kind, is_part=False) for kind in description.within_parts("object")]
    return "\n\n".join([head, *objects, *(python_class(kind, is_part=True) for kind in description.plain_parts)])


def python_protocol(description: Description) -> bytes:
    """The messages alone, so that the package needs no descriptor.proto and suits any release of protobuf."""
    files = descriptors.FileDescriptorSet()
    files.file.extend(file for file in description.files.file if not file.name.endswith("/scene.proto"))
    for file in files.file:
        file.ClearField("source_code_info")
        file.ClearField("extension")
        file.dependency[:] = [name for name in file.dependency if name.startswith("tautline/")]
        for message in file.message_type:
            for field in message.field:
                field.ClearField("options")
    return bytes(files.SerializeToString())


def typescript_key(key: Key) -> str:
    row: dict[str, object] = {"key": key.name, "property": camel_case(key.name), "label": key.label}
    row |= {"unit": key.printed_unit, "row": key.row}
    least, most = (-key.max_size, key.max_size) if key.max_size else (key.min, key.max)
    row |= {name: value for name, value in [("min", least), ("max", most)] if value is not None}
    marks = {"orZero": key.or_zero, "hint": key.hint, "isVector": key.type == "vector", "isMotion": key.motion}
    marks |= {"isFlag": key.type == "bool", "isOptional": key.may_be_none}
    return json.dumps(row | {name: value for name, value in marks.items() if value}, ensure_ascii=False)


def typescript(description: Description) -> str:
    def keys(*names: str) -> str:
        values = [key for name in names for key in description.kinds[name].values if key.type in TYPED_IN]
        return "[\n" + lines((typescript_key(key) + "," for key in values), 2) + "\n]"

    counted = [
        description.kinds[kind][key] for kind, key in [("Body", "name"), ("Settings", "title"), ("String", "over")]
    ]
    forms = [kind for kind in description.plain_parts if kind.name != "Label"] + description.within_parts("object")
    kinds = {kind.name.lower(): keys(kind.name) for kind in forms}
    kinds |= {"zone": keys("Circle", "Box"), "settings": keys("Settings")}
    long_answered = [camel_case(command.name) for command in description.commands if command.has_long_answer]
    return f"""// {NOTICE}

/** A key of a scene file. The inspector shows those that have a row, in that order. */
export interface Key {{
  key: string;
  property: string;
  label: string;
  unit: string;
  row: number;

  /** Of a number, or of each coordinate of a vector. */
  min?: number;
  max?: number;
  orZero?: boolean;

  /** Shown in place of a unit. */
  hint?: string;
  isVector?: boolean;

  /** It changes as the world runs, so structures leave it out. */
  isMotion?: boolean;
  isFlag?: boolean;

  /** A part may lack it, and setting it to null takes it off. */
  isOptional?: boolean;
}}

// prettier-ignore
export const keys: Record<{" | ".join(map(json.dumps, kinds))}, Key[]> = {{
{lines((f"{name}: {rows}," for name, rows in kinds.items()), 2)}
}};

// prettier-ignore
export const maxLengths = {json.dumps({key.name: int(key.max or 0) for key in counted})};

// prettier-ignore
export const longAnswered = new Set<string | undefined>({json.dumps(long_answered)});
"""
