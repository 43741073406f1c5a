"""What every kind of part has."""

from dataclasses import dataclass

from ._wire import Message, enum_name


@dataclass(frozen=True)
class Part:
    id: int
    name: str
    color: int | None


def tag(m: Message) -> tuple[int, str, int | None]:
    return m.id, m.name, m.color if m.HasField("color") else None


def word(m: Message, field: str) -> str:
    """An enum's value as a scene file has it: ANCHOR_TOP_LEFT is "top-left"."""
    return enum_name(m, field).lower().removeprefix(f"{field}_").replace("_", "-")
