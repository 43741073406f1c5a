"""The forms in which a scene, or a piece of one, may be given."""

import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

Json: TypeAlias = Mapping[str, Any] | str
"""An object with the keys of a scene file, or its text."""

Scene: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]
"""The scene itself, or the path of its file. A string that names no file is the name of a built-in scene."""

_PLAIN = (str, bytes, int, float, type(None))


def plain(value: Any) -> Any:
    """The same with NumPy's scalars and arrays, and their like, as Python's own numbers and lists."""
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def json_bytes(value: Json) -> bytes:
    return (value if isinstance(value, str) else json.dumps(plain(dict(value)), allow_nan=False)).encode()
