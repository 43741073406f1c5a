"""The protocol's message classes.

They are built at run time in a pool of their own, so they suit any protobuf release, and do not clash with modules
that a user generates from the same files.
"""

from importlib import import_module, resources
from typing import Any, TypeAlias

Message: TypeAlias = Any
Fields: TypeAlias = dict[str, Any]
"""A message as the arguments of its constructor."""

# Imported by name, so that the package checks the same with and without protobuf's type stubs.
_descriptors = import_module("google.protobuf.descriptor_pb2")
_factory = import_module("google.protobuf.message_factory")
_pool = import_module("google.protobuf.descriptor_pool").DescriptorPool()
DecodeError: type[Exception] = import_module("google.protobuf.message").DecodeError

for _file in _descriptors.FileDescriptorSet.FromString(
    (resources.files("tautline") / "protocol.binpb").read_bytes()
).file:
    _pool.AddSerializedFile(_file.SerializeToString())

# Older releases have only the second, and newer ones only the first.
_class_of = getattr(_factory, "GetMessageClass", None) or _factory.MessageFactory(_pool).GetPrototype


def _message_class(name: str) -> Any:
    return _class_of(_pool.FindMessageTypeByName(f"tautline.v1.{name}"))


ClientMessage = _message_class("ClientMessage")
ServerMessage = _message_class("ServerMessage")
CopyColumns = _message_class("CopyColumns")
Events = _message_class("Events")
ServerStatus = _message_class("ServerStatus")
TURN_CCW: int = _pool.FindEnumTypeByName("tautline.v1.Turn").values_by_name["TURN_CCW"].number


def enum_name(message: Message, field: str) -> str:
    """The name of an enum field's value, or "UNKNOWN" for one from a newer server."""
    value = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number.get(getattr(message, field))
    return "UNKNOWN" if value is None or value.name.endswith("_UNSPECIFIED") else str(value.name)
