"""Writes the JSON Schema of scene files."""

import json
from typing import Any

from .description import Description, Key, Kind
from .text import NOTICE, number

Json = dict[str, Any]

CONTROL_CHARACTERS = r"[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]"


def limits(key: Key, least: str, most: str) -> Json:
    return {word: json.loads(number(at)) for word, at in ((least, key.min), (most, key.max)) if at is not None}


def rule(key: Key, kinds: dict[str, Kind]) -> Json:
    within = limits(key, "minimum", "maximum")
    match key.type:
        case "number" | "count":
            kind = {"type": "number" if key.type == "number" else "integer"}
            return kind | ({"anyOf": [{"const": 0}, within]} if key.or_zero else within)
        case "bool":
            return {"type": "boolean"}
        case "vector":
            return {"type": "array", "minItems": 2, "maxItems": 2, "items": {"type": "number", **within}}
        case "text" | "line":
            return {"type": "string", **limits(key, "minLength", "maxLength"), "not": {"pattern": CONTROL_CHARACTERS}}
        case "color":
            return {"type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$"}
        case "body":
            return rule(kinds["Body"]["name"], kinds)
        case "rope_end":
            return {"anyOf": [rule(kinds["Body"][name], kinds) for name in ("name", "position")]}
        case "turn":
            return {"enum": ["cw", "ccw"]}
        case "anchor":
            return {"enum": key.words}
        case "groups":
            return {"type": "array", "items": rule(kinds["Body"]["group"], kinds)}
        case "object":
            return object_with(kinds[key.of].keys, kinds)
        case "list":
            entry = {"$ref": f"#/definitions/{key.of.lower()}"}
            return {"type": "array", **limits(key, "minItems", "maxItems"), "items": entry}


def described(key: Key, kinds: dict[str, Kind]) -> Json:
    sentences = [key.help, key.unit and f"In {key.printed_unit}.", key.if_absent and f"By default, {key.if_absent}."]
    default = {} if key.default is None else {"default": key.default}
    return {"description": " ".join(filter(None, sentences)), **default, **rule(key, kinds)}


def object_with(keys: list[Key], kinds: dict[str, Kind]) -> Json:
    return {
        "type": "object",
        "additionalProperties": False,
        "required": [key.name for key in keys if key.is_required],
        "properties": {key.name: described(key, kinds) for key in keys},
    }


def zone(kinds: dict[str, Kind]) -> Json:
    """All the keys of one shape, and none of the other."""
    shapes = [kinds["Circle"].keys, kinds["Box"].keys]
    return object_with(kinds["Zone"].keys + shapes[0] + shapes[1], kinds) | {
        "required": [],
        "oneOf": [{"required": [shape[0].name]} for shape in shapes],
        "dependencies": {
            key.name: [other.name for other in shape if other != key] for shape in shapes for key in shape
        },
    }


def schema(description: Description) -> str:
    kinds = description.kinds
    scene = object_with(kinds["Settings"].keys + kinds["Scene"].keys, kinds)
    scene["properties"]["$schema"] = {"description": "Where editors find this schema.", "type": "string"}
    parts = [kinds[key.of] for key in kinds["Scene"].keys if key.type == "list"]
    whole = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": NOTICE,
        "title": "Tautline scene",
        "description": kinds["Scene"].help,
        "allowComments": True,
        "allowTrailingCommas": True,
        **scene,
        "definitions": {
            kind.name.lower(): {"description": kind.help}
            | (zone(kinds) if kind.name == "Zone" else object_with(kind.keys, kinds))
            for kind in parts + description.within_parts("list")
        },
    }
    return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"
