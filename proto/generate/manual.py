"""Writes the manual's reference tables, each between the lines `<!-- generated: NAME -->` and `<!-- end -->`."""

import json
import re
from collections.abc import Iterable

from .description import Description, Key

SENDERS = {
    "anyone": ["watching"],
    "players": ["talking", "playing"],
    "players who may build": ["building"],
    "hosts, or a barrier's members": ["stepping"],
    "hosts": ["hosting"],
}


def table(titles: list[str], rows: Iterable[list[str]]) -> str:
    head = f"| {' | '.join(titles)} |\n{'|---' * len(titles)}|\n"
    return head + "".join(f"| {' | '.join(row)} |\n".replace("|  |", "| |") for row in rows)


def amount(value: float) -> str:
    if value != 0 and not 1e-4 <= abs(value) < 1e9:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return f"{value:,.10g}"


def range_of(key: Key) -> str:
    if key.type == "anchor":
        return ", ".join(f'`"{word}"`' for word in key.words)
    counted = {"text": "characters", "line": "characters", "list": "entries"}
    unit = counted.get(key.type, key.printed_unit.replace("1/s", "a second"))
    if key.max_size is not None:
        return f"up to {amount(key.max_size)} {unit} in size"
    least, most = (None if at is None else amount(at) for at in (key.min, key.max))
    span = "" if least == most else f"from {least}" if not most else f"{least} to {most}" if least else f"up to {most}"
    return ("0, or " if key.or_zero else "") + f"{span} {unit}".strip()


def default_of(key: Key) -> str:
    if isinstance(key.default, list):
        return f"`[{amount(key.default[0])}, {amount(key.default[1])}]`"
    if isinstance(key.default, bool | str | tuple):
        return f"`{json.dumps(key.default)}`"
    return amount(key.default) if key.default is not None else key.if_absent or "*required*"


def key_table(keys: list[Key]) -> str:
    rows = ([f"`{key.name}`", default_of(key), range_of(key), key.help] for key in keys)
    return table(["key", "default", "range", "meaning"], rows)


def tables(description: Description) -> dict[str, str]:
    kinds, commands = description.kinds, description.commands
    tags = [kinds["Body"]["name"], kinds["Body"]["color"]]
    by_sender = (
        table(
            [f"for {who}", "effect"],
            ([f"`{command.name}`", command.help] for command in commands if command.activity in activities),
        )
        for who, activities in SENDERS.items()
    )
    long_answers = ([f"`{one.name}`", one.state, one.attachment] for one in commands if one.has_long_answer)
    return {name: key_table([key for key in kind.keys if key not in tags]) for name, kind in kinds.items()} | {
        "Scene": key_table(kinds["Settings"].keys + kinds["Scene"].keys),
        "tags": key_table(tags),
        "commands": "\n".join(by_sender),
        "long answers": table(["command", "`state` parts", "`attachment` pieces, joined"], long_answers),
    }


def fill_in(page: str, description: Description) -> str:
    made = tables(description)
    block = re.compile(r"(<!-- generated: ([\w ]+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return block.sub(lambda found: found[1] + made[found[2]] + found[3], page)
