"""Writes the C++ headers."""

from collections.abc import Callable, Iterable

from .description import Description, Fact, Key, Kind, Value
from .text import NOTICE, comment, lines, number

TYPES = {
    "number": "double",
    "count": "std::size_t",
    "serial": "std::uint64_t",
    "bool": "bool",
    "vector": "Vec2",
    "body": "BodyId",
    "turn": "Turn",
    "anchor": "Anchor",
    "groups": "Groups",
    "line": "std::string",
}
WRITTEN_TYPES = TYPES | {"body": "std::string", "rope_end": "RopeEnd"}
KEY_TYPES = TYPES | {"line": "std::string_view"}
VALUE_HEADERS = "<tautline/anchor.hpp> <tautline/groups.hpp>"


def header(includes: str, namespace: str, blocks: Iterable[str]) -> str:
    included = lines(f"#include {name}" for name in includes.split())
    head = f"// {NOTICE}\n// clang-format off\n#pragma once\n\n{included}\n\nnamespace {namespace} {{"
    return "\n\n".join([head, *blocks, f"}}  // namespace {namespace}\n"])


def literal(value: Value) -> str:
    if isinstance(value, str):
        return f"Anchor::{value.replace('-', '_')}"
    if isinstance(value, tuple):
        return "Groups{}"
    if isinstance(value, list):
        return f"Vec2{{{number(value[0])}, {number(value[1])}}}"
    return str(value).lower() if isinstance(value, bool) else number(value)


def documented(field: Key | Fact, member: str) -> str:
    unit = f" In {field.unit}." if isinstance(field, Key) and field.unit else ""
    return comment("///", field.help + unit) + member


def struct(name: str, members: Iterable[str], about: str = "") -> str:
    return f"{comment('///', about)}struct {name} {{\n{lines(members, 4)}\n}};"


def written_member(key: Key) -> str:
    """With what a file that leaves the key out would give."""
    kind = WRITTEN_TYPES[key.type]
    if key.if_absent:
        return f"std::optional<{kind}> {key.name}{{}};  ///< Without it, {key.if_absent}."
    return f"{kind} {key.name}{'{}' if key.default is None else ' = ' + literal(key.default)};"


def constant(key: Key) -> str:
    fields: dict[str, str | bool | None] = {
        "name": f'"{key.name}"',
        "is_required": key.is_required and "true",
        "unit": key.unit and f'"{key.unit}"',
        "min": key.min is not None and number(key.min),
        "max": key.max is not None and number(key.max),
        "or_zero": key.or_zero and "true",
        "max_size": key.max_size is not None and number(key.max_size),
        "usual": key.default is not None and literal(key.default),
    }
    given = ", ".join(f".{name} = {value}" for name, value in fields.items() if value)
    return f"static constexpr Key<{KEY_TYPES.get(key.type, 'NoValue')}> {key.name}{{{given}}};"


def if_held(name: str, statement: str) -> str:
    return f"if constexpr (requires {{ part.{name}; }}) {statement}"


def visitor(name: str, visited: list[Key]) -> str:
    def visit(key: Key) -> str:
        inner = "" if key.is_value else f" {key.of}{{}},"
        call = f"visit({key.name},{inner} parts.{key.name}...);"
        may_lack = key.motion or key.is_end
        return f"if constexpr ((requires {{ parts.{key.name}; }} && ...)) {call}" if may_lack else call

    head = f"\ntemplate <class Visit, class... Parts>\nstatic void {name}"
    if not visited:
        return head + "(Visit&& /*visit*/, Parts&... /*parts*/) {}"
    return f"{head}(Visit&& visit, Parts&... parts) {{\n{lines(map(visit, visited), 4)}\n}}"


def keys(description: Description) -> str:
    blocks = []
    for kind in description.kinds.values():
        members = [constant(key) for key in kind.keys]
        if kind.values and kind.name != "Scene":
            members.append(visitor("each", kind.values))
            members.append(visitor("each_nested", kind.nested if kind in description.plain_parts else []))
        if any(key.if_absent and not key.may_be_none for key in kind.values):
            members.append("\n" + struct("Written", map(written_member, kind.values), "As a file gives them."))
        blocks.append(struct(kind.name, members))
    includes = f'<cstddef> <optional> <string> {VALUE_HEADERS} <tautline/wrap.hpp> "common/key.hpp"'
    return header(includes, "tautline::keys", blocks)


def part_infos(description: Description) -> str:
    def member(field: Key | Fact) -> str:
        if isinstance(field, Key) and field.may_be_none:
            kind = f"std::optional<{TYPES.get(field.type, f'{field.of}Info')}>"
        else:
            kind = TYPES[field.type]
        return documented(field, f"{kind} {field.name}{{}};")

    def info(kind: Kind) -> str:
        tag = [f"{kind.name}Id id{{}};", "std::string name;", "std::optional<std::uint32_t> color;"]
        equality = f"\nbool operator==(const {kind.name}Info&) const = default;"
        members = [*(tag if kind in description.plain_parts else []), *map(member, kind.traits), equality]
        return struct(f"{kind.name}Info", members, kind.help)

    includes = f"<cstddef> <cstdint> <optional> <string> {VALUE_HEADERS} <tautline/ids.hpp> <tautline/vec2.hpp>"
    return header(includes, "tautline", map(info, description.within_parts("object") + description.plain_parts))


def specs(description: Description) -> str:
    def member(key: Key) -> str:
        holder = "std::vector" if key.type == "list" else "std::optional"
        return documented(key, written_member(key) if key.is_value else f"{holder}<{key.of}Spec> {key.name}{{}};")

    def spec(kind: Kind) -> str:
        members = [member(key) for key in kind.keys if key in kind.values + kind.nested and not key.is_end]
        return struct(f"{kind.name}Spec", members, "The keys and defaults are those of a scene file.")

    includes = f"<cstddef> <optional> <string> <vector> {VALUE_HEADERS} <tautline/vec2.hpp> <tautline/wrap.hpp>"
    kinds = description.within_parts("object", "list") + description.plain_parts
    return header(includes, "tautline::testing", map(spec, kinds))


def write_field(field: Key | Fact) -> str:
    member, out = f"part.{field.name}", f"out.mutable_{field.name}()"
    if isinstance(field, Key) and field.may_be_none:
        return f"if ({member}) " + (
            f"to_wire(*{member}, {out});" if field.is_value else f"write_traits(*{member}, *{out});"
        )
    if field.type == "groups":
        return f"{member}.for_each([&out](std::uint32_t group) {{ out.add_{field.name}(group); }});"
    if field.type != "vector":
        forms = {"body": "number({})", "count": "static_cast<std::uint32_t>({})", "anchor": "to_wire({})"}
        return f"out.set_{field.name}({forms.get(field.type, '{}').format(member)});"
    is_often_zero = isinstance(field, Key) and field.default == [0, 0]
    return (f"if (!same_bits({member}, {{}})) " if is_often_zero else "") + f"to_wire({member}, {out});"


def read_field(field: Key | Fact) -> str:
    member, is_given = f"part.{field.name}", f"in.has_{field.name}()"
    forms = {"vector": "from_wire({})", "anchor": "from_wire({})", "groups": "Groups::of({})", "body": "BodyId{{{}}}"}
    value = forms.get(field.type, "{}").format(f"in.{field.name}()")
    if isinstance(field, Key) and field.may_be_none:
        fill = f"{member} = {value};" if field.is_value else f"read_traits({value}, {member}.emplace());"
        return f"{member}.reset();\nif ({is_given}) {fill}"
    if isinstance(field, Key) and field.is_optional and field.default is not None:
        value = f"{is_given} ? {value} : {literal(field.default)}"
    return f"{member} = {value};"


def part_wire(description: Description) -> str:
    objects = description.within_parts("object")

    def body(kind: Kind, statement: Callable[[Key | Fact], str]) -> str:
        if kind not in objects:
            own = [key for key in kind.traits if isinstance(key, Key)]
            return lines((statement(key) for key in own if key.is_value or kind in description.plain_parts), 4)
        # An object goes whole: with its motion from the physics, and with its facts from a structure.
        common = [field for field in kind.traits if isinstance(field, Key)]
        return lines((statement(f) if f in common else if_held(f.name, statement(f)) for f in kind.fields), 4)

    blocks = []
    for kind in objects + description.plain_parts + [description.kinds[name] for name in ("Box", "Circle", "Settings")]:
        blocks.append(f"void write_traits(const auto& part, v1::{kind.name}& out) {{\n{body(kind, write_field)}\n}}")
        blocks.append(f"void read_traits(const v1::{kind.name}& in, auto& part) {{\n{body(kind, read_field)}\n}}")
    return header('<tautline/groups.hpp> <tautline/ids.hpp> "common/protocol/wire.hpp"', "tautline", blocks)


def commands(description: Description) -> str:
    def enum(name: str, items: Iterable[str], about: str) -> str:
        return f"/// {about}\nenum class {name} {{\n{lines((item + ',' for item in items), 4)}\n}};"

    blocks = [
        enum("Activity", description.activities, "What kind of thing a command does, which decides who may send it."),
        enum("Handler", description.handlers, "The part of the server that carries a command out."),
    ]
    for handler in description.handlers:
        own = [f"{one.name} = {one.number}" for one in description.commands if one.handler == handler]
        about = f"The `action_case` of each command for Handler::{handler}, so that the compiler checks its switch."
        blocks.append(enum(f"{handler.capitalize()}Command", own, about))
    cases = [
        f"case {one.number}: return {{Activity::{one.activity}, Handler::{one.handler}, {literal(bool(one.state))}, "
        f"{literal(one.has_long_answer)}}};  // {one.name}"
        for one in description.commands
    ]
    members = ["Activity activity;", "Handler handler;", "bool answers_with_state;", "bool has_long_answer;"]
    unknown = "default: return {Activity::watching, Handler::room, false, false};  // The room says that it is unknown."
    blocks += [
        struct("Verb", members),
        "inline Verb verb_of(const v1::Command& command) {\n"
        "    switch (static_cast<int>(command.action_case())) {  // NOLINTBEGIN(bugprone-branch-clone)\n"
        f"{lines([*cases, unknown], 8)}\n    }}  // NOLINTEND(bugprone-branch-clone)\n}}",
    ]
    return header("<tautline/v1/command.pb.h>", "tautline", blocks)
