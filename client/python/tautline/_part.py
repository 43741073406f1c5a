"""What every kind of part has."""

from dataclasses import dataclass

from ._wire import Message


@dataclass(frozen=True)
class Part:
    id: int
    name: str
    color: int | None


def tag(m: Message) -> tuple[int, str, int | None]:
    return m.id, m.name, m.color if m.HasField("color") else None
