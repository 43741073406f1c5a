#include <tautline/client.hpp>
#include <tautline/printable.hpp>

#include "client/sdk/src/client_inside.hpp"
#include "common/limits.hpp"
#include "common/utf8.hpp"
#include "common/wire.hpp"

namespace tautline {
namespace {

/// Sends a command and waits for its reply. `inside` is the Client's, whose type is private.
v1::Reply ask(auto& inside, const v1::Command& command) {
    return inside.answer(inside.send([&](Commands& commands) { return commands.send(command); }));
}

Receipt receipt_of(const v1::Reply& reply) { return {.epoch = reply.epoch(), .tick = reply.tick()}; }

/// A name that is not UTF-8 names nothing, and would make the whole message unreadable.
std::string sendable(std::string name) {
    if (is_utf8(name)) return name;
    throw Refused(ErrorCode::unknown_body, "nothing is named \"" + printable(name) + '"');
}

template <class Id>
std::vector<Id> ids_in(const v1::IdRange& range) {
    if (range.count() > limits::max_structure_entries) {
        throw ConnectionError(ErrorCode::protocol_error, "the server says that it added more parts than a world holds");
    }
    std::vector<Id> ids(range.count());
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = Id{range.first() + i};
    return ids;
}

}  // namespace

Added Client::add(std::string_view piece) {
    v1::Command command;
    command.mutable_add()->set_piece(std::string(piece));
    const v1::Reply reply = ask(*inside_, command);
    const v1::Added& added = reply.added();
    return {receipt_of(reply), ids_in<BodyId>(added.bodies()), ids_in<StringId>(added.strings()),
            ids_in<WallId>(added.walls()), ids_in<ZoneId>(added.zones())};
}

Receipt Client::remove(const BodyRef& part) {
    v1::Command command;
    if (const auto* name = std::get_if<std::string>(&part)) {
        command.mutable_remove()->set_name(sendable(*name));
    } else {
        command.mutable_remove()->set_body_id(number(std::get<BodyId>(part)));
    }
    return receipt_of(ask(*inside_, command));
}

Receipt Client::place(const BodyRef& body, Vec2 position, Vec2 velocity) {
    v1::Command command;
    v1::Place& placing = *command.mutable_place();
    if (const auto* name = std::get_if<std::string>(&body)) {
        placing.mutable_body()->set_name(sendable(*name));
    } else {
        placing.mutable_body()->set_id(number(std::get<BodyId>(body)));
    }
    to_wire(position, placing.mutable_position());
    to_wire(velocity, placing.mutable_velocity());
    return receipt_of(ask(*inside_, command));
}

Receipt Client::reset() {
    v1::Command command;
    command.mutable_reset();
    return receipt_of(ask(*inside_, command));
}

}  // namespace tautline
