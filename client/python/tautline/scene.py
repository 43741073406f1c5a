"""The forms in which a scene, or a piece of one, may be given."""

import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

Json: TypeAlias = Mapping[str, Any] | str
"""An object with the keys of a scene file, or its text."""

Scene: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]
"""The scene itself, or the path of its file. A string that names no file is the name of a built-in scene."""


def json_bytes(value: Json) -> bytes:
    return (value if isinstance(value, str) else json.dumps(dict(value), allow_nan=False)).encode()
