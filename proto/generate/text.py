"""What the writers of every language share."""

import textwrap
from collections.abc import Iterable

NOTICE = "Generated from the .proto files by `./dev generate`. Do not edit."


def number(value: float) -> str:
    """As C++, Python, TypeScript and JSON all read it."""
    return str(int(value)) if value == int(value) and abs(value) < 1e9 else repr(value)


def lines(items: Iterable[str], indent: int = 0) -> str:
    return textwrap.indent("\n".join(items), " " * indent)


def comment(marker: str, text: str) -> str:
    """Whole lines, which leave room to be indented."""
    return "".join(f"{marker} {line}\n" for line in textwrap.wrap(text, 110))


def camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.capitalize() for word in others)
