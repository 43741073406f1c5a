"""Writes the C++ headers."""

from collections.abc import Iterable

from .description import Counter, Description, Key, Kind, Value
from .text import NOTICE, comment, lines, number

TYPES = {"number": "double", "count": "std::size_t", "bool": "bool", "vector": "Vec2", "body": "BodyId"}
WRITTEN_TYPES = TYPES | {"body": "std::string", "rope_end": "RopeEnd"}


def header(includes: str, namespace: str, blocks: Iterable[str]) -> str:
    included = lines(f"#include {name}" for name in includes.split())
    head = f"// {NOTICE}\n// clang-format off\n#pragma once\n\n{included}\n\nnamespace {namespace} {{"
    return "\n\n".join([head, *blocks, f"}}  // namespace {namespace}\n"])


def literal(value: Value) -> str:
    if isinstance(value, list):
        return f"Vec2{{{number(value[0])}, {number(value[1])}}}"
    return str(value).lower() if isinstance(value, bool) else number(value)


def documented(field: Key | Counter, member: str) -> str:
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
    return f"static constexpr Key<{TYPES.get(key.type, 'NoValue')}> {key.name}{{{given}}};"


def visitor(kind: Kind) -> str:
    def visit(key: Key) -> str:
        call = f"visit({key.name}, parts.{key.name}...);"
        may_lack = key.motion or key.is_end
        return f"if constexpr ((requires {{ parts.{key.name}; }} && ...)) {call}" if may_lack else call

    body = lines(map(visit, kind.values), 4)
    return f"\ntemplate <class Visit, class... Parts>\nstatic void each(Visit&& visit, Parts&... parts) {{\n{body}\n}}"


def keys(description: Description) -> str:
    blocks = []
    for kind in description.kinds.values():
        members = [constant(key) for key in kind.keys]
        if kind.values and kind.name != "Scene":
            members.append(visitor(kind))
        if any(key.if_absent for key in kind.values):
            members.append("\n" + struct("Written", map(written_member, kind.values), "As a file gives them."))
        blocks.append(struct(kind.name, members))
    return header('<cstddef> <optional> <string> "common/key.hpp"', "tautline::keys", blocks)


def part_infos(description: Description) -> str:
    def member(field: Key | Counter) -> str:
        return documented(
            field, f"{TYPES[field.type] if isinstance(field, Key) else 'std::uint64_t'} {field.name}{{}};"
        )

    def info(kind: Kind) -> str:
        label = [f"{kind.name}Id id{{}};", "std::string name;", "std::optional<std::uint32_t> color;"]
        equality = f"\nbool operator==(const {kind.name}Info&) const = default;"
        return struct(f"{kind.name}Info", [*label, *map(member, kind.traits), equality], kind.help)

    includes = "<cstdint> <optional> <string> <tautline/ids.hpp> <tautline/vec2.hpp>"
    return header(includes, "tautline", map(info, description.plain_parts))


def specs(description: Description) -> str:
    def spec(kind: Kind) -> str:
        members = [documented(key, written_member(key)) for key in kind.values if not key.is_end]
        return struct(f"{kind.name}Spec", members, "The keys and defaults are those of a scene file.")

    return header("<optional> <tautline/vec2.hpp>", "tautline::testing", map(spec, description.plain_parts))


def part_wire(description: Description) -> str:
    def write(key: Key) -> str:
        if key.type != "vector":
            return f"out.set_{key.name}({f'number(part.{key.name})' if key.type == 'body' else f'part.{key.name}'});"
        call = f"to_wire(part.{key.name}, out.mutable_{key.name}());"
        return f"if (!same_bits(part.{key.name}, {{}})) {call}" if key.default == [0, 0] else call

    def read(key: Key) -> str:
        value = {"vector": "from_wire({})", "body": "BodyId{{{}}}"}.get(key.type, "{}").format(f"in.{key.name}()")
        if key.is_optional and key.default is not None:
            value = f"in.has_{key.name}() ? {value} : {literal(key.default)}"
        return f"part.{key.name} = {value};"

    blocks = []
    for kind in [*description.plain_parts, *(description.kinds[name] for name in ("Box", "Circle", "Settings"))]:
        traits = [key for key in kind.values if not key.motion]
        blocks.append(
            f"void write_traits(const auto& part, v1::{kind.name}& out) {{\n{lines(map(write, traits), 4)}\n}}"
        )
        blocks.append(f"void read_traits(const v1::{kind.name}& in, auto& part) {{\n{lines(map(read, traits), 4)}\n}}")
    return header('<tautline/ids.hpp> "common/protocol/wire.hpp"', "tautline", blocks)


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
