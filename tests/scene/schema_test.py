"""Holds the JSON Schema to the loader: the same keys, the same defaults, and the same verdict on each value."""

import copy
import json
import os
import re
import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema

Json = dict[str, Any]
Place = tuple[str | int, ...]

ROOT = Path(__file__).resolve().parents[2]
SCHEMA: Json = json.loads((ROOT / "server/scene/scene.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)

# Everything strikes something within a second, so a wrong default shows in the motion.
SAMPLE: Json = {
    "bounds": {"min": [-50, -50], "max": [50, 50]},
    "bodies": [
        {"name": "free", "position": [0, 1]},
        {"name": "p", "position": [0.4, 2.5], "restitution": 1, "friction": 2, "mass": 2},
        {"name": "q", "position": [2, 3], "fixed": True},
        {"name": "wheel", "position": [22, 3], "fixed": True, "drive": {"frequency": 0.001}},
        {"name": "r", "position": [21.5, 1], "radius": 0.1},
        {"name": "s", "position": [22.5, 1], "radius": 0.1, "mass": 1.1},
        {"name": "t", "position": [23.5, 0], "radius": 0.1},
    ],
    "strings": [
        {"a": "p", "b": "q", "length": 2.5},
        {"a": "r", "b": "s", "over": [{"body": "wheel"}], "reel": {"to": 9, "speed": 0.1}},
    ],
    "rods": [{"a": "s", "b": "t"}],
    "springs": [{"a": "r", "b": "t", "stiffness": 5}],
    "walls": [{"a": [-9, -1], "b": [9, 1]}],
    "zones": [{"center": [0, 0], "radius": 1}, {"min": [-9, -9], "max": [9, 9]}],
    "ropes": [{"a": "q", "b": [8, 3], "beads": 2, "length": 7, "bead_radius": 0.1}],
    "labels": [{"text": "{score}", "position": [0, 0]}],
}
OBJECTS: dict[Place, Json] = {
    (): SCHEMA,
    ("bounds",): SCHEMA["properties"]["bounds"],
    ("bodies", 0): SCHEMA["definitions"]["body"],
    ("strings", 0): SCHEMA["definitions"]["string"],
    ("bodies", 3, "drive"): SCHEMA["definitions"]["body"]["properties"]["drive"],
    ("strings", 1, "over", 0): SCHEMA["definitions"]["wrap"],
    ("strings", 1, "reel"): SCHEMA["definitions"]["string"]["properties"]["reel"],
    ("rods", 0): SCHEMA["definitions"]["rod"],
    ("springs", 0): SCHEMA["definitions"]["spring"],
    ("walls", 0): SCHEMA["definitions"]["wall"],
    ("zones", 0): SCHEMA["definitions"]["zone"],
    ("zones", 1): SCHEMA["definitions"]["zone"],
    ("ropes", 0): SCHEMA["definitions"]["rope"],
    ("labels", 0): SCHEMA["definitions"]["label"],
}
MISSING = object()
OF_EVERY_TYPE = [MISSING, None, True, -1, 0, 1, 2.5, "", "#a1B", "#a1b2c3", "#abcd", "a\tb", [], [1, 2], [1, 2, 3], {}]

# What a schema cannot express, because it depends on another value.
BEYOND_A_SCHEMA = re.compile("no body is named|is too short|must lie above|is not given, so|makes an arc that goes")


def simulate(scene: Json, ticks: int = 0) -> subprocess.CompletedProcess[str]:
    command = [os.environ["TAUTLINE_SERVER_PROGRAM"], "simulate", "/dev/stdin", "--ticks", str(ticks), "--threads", "1"]
    return subprocess.run(command, input=json.dumps(scene), capture_output=True, encoding="utf-8", check=False)


def sample_with(place: Place, key: str, value: object) -> Json:
    scene = copy.deepcopy(SAMPLE)
    target: Any = scene
    for step in place:
        target = target[step]
    if value is MISSING:
        target.pop(key, None)
    else:
        target[key] = value
    return scene


def rules_within(rule: Json) -> Iterator[Json]:
    yield rule
    if "$ref" in rule:
        yield from rules_within(SCHEMA["definitions"][rule["$ref"].split("/")[-1]])
    for inner in rule.get("allOf", []) + rule.get("anyOf", []):
        yield from rules_within(inner)


def values_at_the_limits(rule: Json) -> Iterator[object]:
    """Each limit of the rule, and values just to either side of it."""
    for inner in rules_within(rule):
        for limit in (inner[word] for word in ("minimum", "maximum") if word in inner):
            step = 1 if inner.get("type") == "integer" else abs(limit) * 1e-6 or 1e-12
            yield from (limit - step, limit, limit + step)
        if "maxLength" in inner:
            yield from ("é" * inner["maxLength"], "é" * (inner["maxLength"] + 1))
        yield from inner.get("enum", [])
        if inner.get("items", {}).get("type") == "integer":
            yield from ([x] for x in values_at_the_limits(inner["items"]))
        if inner.get("maxItems") == 2:
            yield from ([x, 0] for x in values_at_the_limits(inner["items"]))


class SchemaTest(unittest.TestCase):
    def test_is_a_valid_schema(self) -> None:
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_has_the_keys_that_the_loader_lists(self) -> None:
        for place, rule in OBJECTS.items():
            with self.subTest(place=place):
                scene = sample_with(place, "no such thing", 1)
                listed = simulate(scene).stderr.strip().split("the keys here are ")[-1]
                self.assertCountEqual(listed.split(", "), rule["properties"])
                self.assertFalse(VALIDATOR.is_valid(scene))

    def test_gives_the_verdict_of_the_loader(self) -> None:
        for place, rule in OBJECTS.items():
            for key, key_rule in rule["properties"].items():
                for value in [*OF_EVERY_TYPE, *values_at_the_limits(key_rule)]:
                    with self.subTest(place=place, key=key, value=value):
                        scene = sample_with(place, key, value)
                        run = simulate(scene)
                        if not VALIDATOR.is_valid(scene):
                            self.assertEqual(run.returncode, 2)
                        elif not BEYOND_A_SCHEMA.search(run.stderr):
                            self.assertEqual(run.returncode, 0, run.stderr)

    def test_states_the_defaults_of_the_loader(self) -> None:
        unstated = simulate(SAMPLE, ticks=90)
        self.assertEqual(unstated.returncode, 0, unstated.stderr)
        for place, rule in OBJECTS.items():
            for key, key_rule in rule["properties"].items():
                for default in (inner["default"] for inner in rules_within(key_rule) if "default" in inner):
                    with self.subTest(place=place, key=key):
                        self.assertEqual(simulate(sample_with(place, key, default), ticks=90).stdout, unstated.stdout)

    def test_accepts_the_built_in_scenes(self) -> None:
        files = list((ROOT / "server/scene/built_in").glob("*.json"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file=file.name):
                VALIDATOR.validate(json.loads(file.read_text(encoding="utf-8")))


if __name__ == "__main__":
    unittest.main()
