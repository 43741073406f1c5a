#include "client/sdk/src/requests.hpp"

#include <tautline/error.hpp>
#include <tautline/printable.hpp>

#include "common/protocol/wire.hpp"
#include "common/utf8.hpp"

namespace tautline {
namespace request {
namespace {

std::string part_name(const std::string& name) {
    if (is_utf8(name)) return name;
    throw Refused(ErrorCode::unknown_body, "nothing is named \"" + printable(name) + '"');
}

v1::PartRef part(const PartRef& named) {
    struct Writer {
        v1::PartRef& out;

        void operator()(BodyId id) const { out.set_body_id(number(id)); }
        void operator()(StringId id) const { out.set_string_id(number(id)); }
        void operator()(WallId id) const { out.set_wall_id(number(id)); }
        void operator()(ZoneId id) const { out.set_zone_id(number(id)); }
        void operator()(const std::string& name) const { out.set_name(part_name(name)); }
    };
    v1::PartRef out;
    std::visit(Writer{out}, named);
    return out;
}

}  // namespace

std::string text(std::string_view bytes) {
    if (is_utf8(bytes)) return std::string(bytes);
    throw Refused(ErrorCode::invalid, "text must be UTF-8, and \"" + printable(bytes) + "\" is not");
}

v1::BodyRef body(const BodyRef& named) {
    v1::BodyRef out;
    const auto* name = std::get_if<std::string>(&named);
    name != nullptr ? out.set_name(part_name(*name)) : out.set_id(number(std::get<BodyId>(named)));
    return out;
}

v1::PersonRef person(const PersonRef& named) {
    v1::PersonRef out;
    const auto* name = std::get_if<std::string>(&named);
    name != nullptr ? out.set_name(text(*name)) : out.set_id(number(std::get<PersonId>(named)));
    return out;
}

v1::Rules rules(const RuleChanges& changes) {
    v1::Rules out;
    if (changes.players_build) out.set_players_build(*changes.players_build);
    if (changes.frozen) out.set_frozen(*changes.frozen);
    if (changes.max_impulse) out.set_max_impulse(*changes.max_impulse);
    if (changes.max_bodies) out.set_max_bodies(*changes.max_bodies);
    if (changes.keep_running) out.set_keep_running(*changes.keep_running);
    return out;
}

v1::SceneSource scene(const SceneSource& source) {
    v1::SceneSource out;
    source.text ? out.set_text(*source.text) : out.set_built_in(text(source.built_in));
    out.set_file_name(printable(source.file_name));
    return out;
}

v1::Subscription subscription(const Subscription& wanted) {
    v1::Subscription out;
    out.set_impacts(wanted.impacts);
    out.set_min_impulse(wanted.min_impulse);
    out.set_strings(wanted.strings);
    out.set_zones(wanted.zones);
    out.set_removals(wanted.removals);
    out.set_rest(wanted.rest);
    out.set_messages(wanted.messages);
    out.set_readings(wanted.readings);
    out.set_tensions(wanted.tensions);
    out.set_people(wanted.people);
    return out;
}

v1::Batch batch(const Batch& edits) {
    v1::Batch out;
    if (!parse(edits.bytes(), out)) throw Refused(ErrorCode::over_limit, "the batch is too large to send");
    return out;
}

v1::Command push(const BodyRef& named, Vec2 impulse) {
    v1::Command command;
    *command.mutable_push()->mutable_body() = body(named);
    to_wire(impulse, command.mutable_push()->mutable_impulse());
    return command;
}

v1::Command place(const BodyRef& named, Vec2 position, Vec2 velocity) {
    v1::Command command;
    *command.mutable_place()->mutable_body() = body(named);
    to_wire(position, command.mutable_place()->mutable_position());
    to_wire(velocity, command.mutable_place()->mutable_velocity());
    return command;
}

v1::Command set_force(const BodyRef& named, Vec2 force) {
    v1::Command command;
    *command.mutable_set_force()->mutable_body() = body(named);
    to_wire(force, command.mutable_set_force()->mutable_force());
    return command;
}

v1::Command add(std::string_view piece) {
    v1::Command command;
    command.mutable_add()->set_piece(std::string(piece));
    return command;
}

v1::Command set(const PartRef& named, std::string_view fields) {
    v1::Command command;
    *command.mutable_set()->mutable_part() = part(named);
    command.mutable_set()->set_fields(std::string(fields));
    return command;
}

v1::Command remove(const PartRef& named) {
    v1::Command command;
    *command.mutable_remove() = part(named);
    return command;
}

v1::Command cut(const PartRef& named) {
    v1::Command command;
    *command.mutable_cut() = part(named);
    return command;
}

v1::Command set_gravity(Vec2 gravity) {
    v1::Command command;
    to_wire(gravity, command.mutable_set_gravity());
    return command;
}

}  // namespace request

namespace {

/// Serialised messages that follow each other read as one, with their lists joined.
Batch& append(Batch& batch, std::string& bytes, v1::Command edit) {
    v1::Batch one;
    *one.add_edits() = std::move(edit);
    one.AppendToString(&bytes);
    return batch;
}

}  // namespace

Batch& Batch::push(const BodyRef& body, Vec2 impulse) { return append(*this, bytes_, request::push(body, impulse)); }

Batch& Batch::place(const BodyRef& body, Vec2 position, Vec2 velocity) {
    return append(*this, bytes_, request::place(body, position, velocity));
}

Batch& Batch::set_force(const BodyRef& body, Vec2 force) {
    return append(*this, bytes_, request::set_force(body, force));
}
Batch& Batch::add(std::string_view piece) { return append(*this, bytes_, request::add(piece)); }
Batch& Batch::set(const PartRef& part, std::string_view fields) {
    return append(*this, bytes_, request::set(part, fields));
}
Batch& Batch::remove(const PartRef& part) { return append(*this, bytes_, request::remove(part)); }
Batch& Batch::cut(const PartRef& string) { return append(*this, bytes_, request::cut(string)); }
Batch& Batch::set_gravity(Vec2 gravity) { return append(*this, bytes_, request::set_gravity(gravity)); }

}  // namespace tautline
