#include "client/sdk/src/requests.hpp"

#include <tautline/error.hpp>
#include <tautline/printable.hpp>

#include "common/protocol/wire.hpp"
#include "common/utf8.hpp"

namespace tautline::request {
namespace {

std::string part_name(const std::string& name) {
    if (is_utf8(name)) return name;
    throw Refused(ErrorCode::unknown_body, "nothing is named \"" + printable(name) + '"');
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

v1::PartRef link(const LinkRef& named) {
    v1::PartRef out;
    if (const auto* rod = std::get_if<RodId>(&named)) out.set_rod_id(number(*rod));
    if (const auto* spring = std::get_if<SpringId>(&named)) out.set_spring_id(number(*spring));
    return out;
}

v1::PartRef label(LabelId id) {
    v1::PartRef out;
    out.set_label_id(number(id));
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
    if (changes.max_parts) out.set_max_parts(*changes.max_parts);
    if (changes.keep_running) out.set_keep_running(*changes.keep_running);
    if (changes.locked) out.set_locked(*changes.locked);
    if (changes.unlisted) out.set_unlisted(*changes.unlisted);
    if (changes.code) out.set_code(text(*changes.code));
    if (changes.seats) out.set_seats(*changes.seats);
    if (changes.matches) out.set_matches(*changes.matches);
    if (changes.close_after) out.set_close_after(*changes.close_after);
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
    out.set_wraps(wanted.wraps);
    out.set_presence(wanted.presence);
    return out;
}

v1::Batch batch(const Batch& edits) {
    v1::Batch out;
    if (!parse(edits.bytes(), out)) throw Refused(ErrorCode::over_limit, "the batch is too large to send");
    return out;
}

v1::Command in_all_rooms(v1::Command command) {
    command.set_all_rooms(true);
    return command;
}

v1::Command set_paused(bool paused) {
    v1::Command command;
    command.mutable_set_clock()->set_paused(paused);
    return command;
}

v1::Command set_rules(const RuleChanges& changes) {
    v1::Command command;
    *command.mutable_set_rules() = rules(changes);
    return command;
}

v1::Command set_values(const ValueChanges& changes) {
    v1::Command command;
    v1::Values& values = *command.mutable_set_values();
    for (const auto& [name, value] : changes) {
        v1::Value& out = *values.add_values();
        out.set_name(text(name));
        if (!value) continue;
        if (const auto* amount = std::get_if<double>(&*value)) out.set_number(*amount);
        if (const auto* words = std::get_if<std::string>(&*value)) out.set_text(text(*words));
        if (const auto* flag = std::get_if<bool>(&*value)) out.set_flag(*flag);
    }
    return command;
}

v1::Command kick(const PersonRef& named) {
    v1::Command command;
    *command.mutable_kick() = person(named);
    return command;
}

v1::Command grab(const BodyRef& named, Vec2 target) {
    v1::Command command;
    *command.mutable_grab()->mutable_body() = body(named);
    to_wire(target, command.mutable_grab()->mutable_target());
    return command;
}

v1::Command push(const BodyRef& named, Vec2 impulse) {
    v1::Command command;
    *command.mutable_push()->mutable_body() = body(named);
    to_wire(impulse, command.mutable_push()->mutable_impulse());
    return command;
}

}  // namespace tautline::request
