"""Reads the keys and the commands that the .proto files describe."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

Type = Literal[
    "number", "count", "bool", "vector", "body", "rope_end", "turn", "anchor", "groups", "line",
    "text", "color", "object", "list",
]  # fmt: skip
Value = float | bool | list[float] | str | tuple[()]  # An anchor's default is its word, and that of groups is empty.

# Imported by name, so that this checks the same with and without protobuf's type stubs.
descriptors = import_module("google.protobuf.descriptor_pb2")


@dataclass(frozen=True)
class Key:
    """A field with the option `key`, whose comments in world.proto explain most of this."""

    name: str
    type: Type
    of: str  # The message of an object, or of a list's entries.
    is_optional: bool  # The field is declared so, and its absence from a message means its default.
    help: str
    unit: str
    min: float | None
    max: float | None
    or_zero: bool
    max_size: float | None
    default: Value | None
    if_absent: str
    motion: bool
    row: int
    label: str
    hint: str
    words: list[str]  # That a file has for the values of an enum, in their order.

    @property
    def is_required(self) -> bool:
        return self.default is None and not self.if_absent

    @property
    def is_value(self) -> bool:
        """Whether structs hold it as a plain member. The others are tags, and objects and lists of their own."""
        return self.type not in ("text", "color", "object", "list")

    @property
    def may_be_none(self) -> bool:
        """Whether a part can be without it, where other keys that are left out get a value."""
        return self.if_absent == "none"

    @property
    def is_end(self) -> bool:
        return self.name in ("a", "b")

    @property
    def printed_unit(self) -> str:
        return self.unit.replace("^2", "²")


@dataclass(frozen=True)
class Fact:
    """A value that clients learn of a part, and that no file gives."""

    name: str
    type: Literal["serial", "vector"]
    help: str


@dataclass(frozen=True)
class Kind:
    """A message that has keys."""

    name: str
    help: str
    fields: list[Key | Fact]

    @property
    def keys(self) -> list[Key]:
        return [field for field in self.fields if isinstance(field, Key)]

    @property
    def values(self) -> list[Key]:
        return [key for key in self.keys if key.is_value]

    @property
    def nested(self) -> list[Key]:
        return [key for key in self.keys if key.type in ("object", "list")]

    @property
    def traits(self) -> list[Key | Fact]:
        """What a structure holds of such a part, besides its id and its tag."""
        return [f for f in self.fields if isinstance(f, Fact) or (f.type not in ("text", "color") and not f.motion)]

    def __getitem__(self, name: str) -> Key:
        return next(key for key in self.keys if key.name == name)


@dataclass(frozen=True)
class Command:
    """A field with the option `verb`, whose comments in command.proto explain this."""

    name: str
    number: int
    help: str
    activity: str
    handler: str
    state: str
    attachment: str

    @property
    def has_long_answer(self) -> bool:
        return bool(self.state or self.attachment)


@dataclass(frozen=True)
class Description:
    kinds: dict[str, Kind]
    commands: list[Command]
    activities: list[str]
    handlers: list[str]
    files: Any  # The FileDescriptorSet.

    @property
    def plain_parts(self) -> list[Kind]:
        """The kinds of part that are a tag and a list of keys, which a zone is not."""
        lists = [self.kinds[key.of] for key in self.kinds["Scene"].keys if key.type == "list"]
        return [kind for kind in lists if kind.values and kind.name != "Rope"]

    def within_parts(self, *types: Type) -> list[Kind]:
        """The kinds that those parts hold as an "object", such as a body's drive, or in a "list"."""
        return [self.kinds[key.of] for kind in self.plain_parts for key in kind.nested if key.type in types]


def read(proto_folder: Path) -> Description:
    with tempfile.TemporaryDirectory() as folder:
        sources = [f"tautline/v1/{name}.proto" for name in ("world", "room", "command", "session", "scene")]
        outputs = [f"--python_out={folder}", f"--descriptor_set_out={folder}/set", "--include_source_info"]
        subprocess.run(["protoc", f"--proto_path={proto_folder}", *outputs, *sources], check=True)
        # Options are decoded only if their extensions are known by then.
        sys.path.insert(0, folder)
        world, command = (import_module(f"tautline.v1.{name}_pb2") for name in ("world", "command"))
        files = descriptors.FileDescriptorSet.FromString(Path(folder, "set").read_bytes())

    messages = {name: fields for file in files.file for name, fields in _commented_messages(file)}
    enums = {enum.name: [value.name for value in enum.value] for file in files.file for enum in file.enum_type}
    keys = _Keys(messages, enums, world.key)
    kinds = [keys.kind(name) for name in messages]
    verbs = [(field, text) for field, text in messages["Command"][1].values() if field.HasField("oneof_index")]
    return Description(
        kinds={kind.name: kind for kind in kinds if kind.keys},
        commands=[_command(field, text, command) for field, text in verbs],
        activities=[name.lower() for name in list(command.Verb.Activity.keys())],
        handlers=[name.lower() for name in list(command.Verb.Handler.keys())],
        files=files,
    )


Commented = tuple[str, dict[str, tuple[Any, str]]]
"""A message's comment, and by name its fields with theirs."""


def _commented_messages(file: Any) -> list[tuple[str, Commented]]:
    comments = {tuple(at.path): " ".join(at.leading_comments.split()) for at in file.source_code_info.location}
    in_file, in_message = file.MESSAGE_TYPE_FIELD_NUMBER, descriptors.DescriptorProto.FIELD_FIELD_NUMBER
    messages = []
    for i, message in enumerate(file.message_type):
        fields = {field.name: (field, comments[in_file, i, in_message, j]) for j, field in enumerate(message.field)}
        messages.append((message.name, (comments[in_file, i], fields)))
    return messages


def _command(field: Any, text: str, module: Any) -> Command:
    if not text or not field.options.HasExtension(module.verb):
        raise SystemExit(f"command.proto: {field.name} needs a comment above it and the option (verb)")
    verb = field.options.Extensions[module.verb]
    activity, handler = module.Verb.Activity.Name(verb.activity), module.Verb.Handler.Name(verb.handler)
    return Command(field.name, field.number, text, activity.lower(), handler.lower(), verb.state, verb.attachment)


class _Keys:
    def __init__(self, messages: dict[str, Commented], enums: dict[str, list[str]], extension: Any) -> None:
        self._messages = messages
        self._enums = enums
        self._extension = extension

    def kind(self, name: str) -> Kind:
        text, fields = self._messages[name]
        found: list[Key | Fact] = []
        for field, comment in fields.values():
            if field.options.HasExtension(self._extension):
                found.append(self._key(name, field.name))
            elif field.type == field.TYPE_UINT64 and field.name != "id":
                found.append(Fact(field.name, "serial", comment))
            elif field.type_name.endswith(".Vector"):
                found.append(Fact(field.name, "vector", comment))
        return Kind(name, text, found)

    def _key(self, message: str, name: str) -> Key:
        field, text = self._messages[message][1][name]
        own = field.options.Extensions[self._extension]
        like = self._key(*own.like.split(".")) if own.like else None

        def limit(which: str) -> Any:
            return getattr(own, which) if own.HasField(which) else like and getattr(like, which)

        def inherited(which: str) -> Any:
            return getattr(own, which) or getattr(like or own, which)

        of = field.type_name.split(".")[-1]
        kind = self._type(field, of, own)
        default: Value | None = None
        if_absent = own.if_absent
        words = [value.removeprefix(f"{of.upper()}_").lower().replace("_", "-") for value in self._enums.get(of, [])]
        if kind == "groups":
            default = ()
        elif kind == "anchor":
            default = words[int(own.default[0])]
        elif own.default:
            first = own.default[0]
            default = list(own.default) if kind == "vector" else first != 0 if kind == "bool" else first
        elif like and not if_absent:
            default, if_absent = like.default, like.if_absent
        return Key(
            name=name,
            type=kind,
            of=of,
            is_optional=field.proto3_optional,
            help=text or (like.help if like else ""),
            unit=inherited("unit"),
            min=limit("min"),
            max=limit("max"),
            or_zero=inherited("or_zero"),
            max_size=limit("max_size"),
            default=default,
            if_absent=if_absent,
            motion=own.motion,
            row=own.row,
            label=own.label or name.replace("_", " ").capitalize(),
            hint=inherited("hint"),
            words=words,
        )

    @staticmethod
    def _type(field: Any, of: str, key: Any) -> Type:
        if field.label == field.LABEL_REPEATED:
            return "groups" if key.groups else "list"
        if key.body:
            return "body"
        if field.name == "color":
            return "color"
        if field.name == "text":
            return "line"
        named: dict[str, Type] = {"Vector": "vector", "RopeEnd": "rope_end", "Turn": "turn", "Anchor": "anchor"}
        scalars: dict[int, Type] = {
            field.TYPE_DOUBLE: "number",
            field.TYPE_UINT32: "count",
            field.TYPE_BOOL: "bool",
            field.TYPE_STRING: "text",
        }
        return named.get(of, "object") if of else scalars[field.type]
