#include <tuple>

#include <tautline/client.hpp>

#include "client/sdk/src/client_inside.hpp"
#include "client/sdk/src/requests.hpp"
#include "common/protocol/wire.hpp"

// What changes the world, as a Client's command or as part of a Batch.
namespace tautline {
namespace {

/// Serialised messages that follow each other read as one, with their lists joined.
Batch& append(Batch& batch, std::string& bytes, const auto& fill) {
    v1::Batch one;
    fill(*one.add_edits());
    std::ignore = one.AppendToString(&bytes);
    return batch;
}

/// The batch's one edit, as a command of its own.
v1::Command alone(const Batch& one) { return std::move(*request::batch(one).mutable_edits(0)); }

void write_shift(const Selection& parts, Vec2 by, v1::Shift& out) {
    for (const BodyId id : parts.bodies) out.add_bodies(number(id));
    for (const WallId id : parts.walls) out.add_walls(number(id));
    for (const ZoneId id : parts.zones) out.add_zones(number(id));
    to_wire(by, out.mutable_by());
}

void write_set(const v1::PartRef& part, std::string_view fields, v1::Command& edit) {
    *edit.mutable_set()->mutable_part() = part;
    edit.mutable_set()->set_fields(std::string(fields));
}

}  // namespace

Batch& Batch::push(const BodyRef& body, Vec2 impulse) {
    return append(*this, bytes_, [&](v1::Command& edit) { edit = request::push(body, impulse); });
}

Batch& Batch::place(const BodyRef& body, Vec2 position, Vec2 velocity) {
    return append(*this, bytes_, [&](v1::Command& edit) {
        *edit.mutable_place()->mutable_body() = request::body(body);
        to_wire(position, edit.mutable_place()->mutable_position());
        to_wire(velocity, edit.mutable_place()->mutable_velocity());
    });
}

Batch& Batch::set_force(const BodyRef& body, Vec2 force) {
    return append(*this, bytes_, [&](v1::Command& edit) {
        *edit.mutable_set_force()->mutable_body() = request::body(body);
        to_wire(force, edit.mutable_set_force()->mutable_force());
    });
}

Batch& Batch::add(std::string_view piece) {
    return append(*this, bytes_, [&](v1::Command& edit) { edit.mutable_add()->set_piece(std::string(piece)); });
}

Batch& Batch::add_numbered(std::string_view piece) {
    return append(*this, bytes_, [&](v1::Command& edit) {
        edit.mutable_add()->set_piece(std::string(piece));
        edit.mutable_add()->set_numbered(true);
    });
}

Batch& Batch::move(const Selection& parts, Vec2 by) {
    return append(*this, bytes_, [&](v1::Command& edit) { write_shift(parts, by, *edit.mutable_move()); });
}

Batch& Batch::copy(const Selection& parts, Vec2 by) {
    return append(*this, bytes_, [&](v1::Command& edit) { write_shift(parts, by, *edit.mutable_copy()); });
}

Batch& Batch::set(const PartRef& part, std::string_view fields) {
    return append(*this, bytes_, [&](v1::Command& edit) { write_set(request::part(part), fields, edit); });
}

Batch& Batch::set_link(const LinkRef& link, std::string_view fields) {
    return append(*this, bytes_, [&](v1::Command& edit) { write_set(request::link(link), fields, edit); });
}

Batch& Batch::remove_link(const LinkRef& link) {
    return append(*this, bytes_, [&](v1::Command& edit) { *edit.mutable_remove() = request::link(link); });
}

Batch& Batch::set_label(LabelId label, std::string_view fields) {
    return append(*this, bytes_, [&](v1::Command& edit) { write_set(request::label(label), fields, edit); });
}

Batch& Batch::remove_label(LabelId label) {
    return append(*this, bytes_, [&](v1::Command& edit) { *edit.mutable_remove() = request::label(label); });
}

Batch& Batch::remove(const PartRef& part) {
    return append(*this, bytes_, [&](v1::Command& edit) { *edit.mutable_remove() = request::part(part); });
}

Batch& Batch::cut(const PartRef& string) {
    return append(*this, bytes_, [&](v1::Command& edit) { *edit.mutable_cut() = request::part(string); });
}

Batch& Batch::set_gravity(Vec2 gravity) {
    return append(*this, bytes_, [&](v1::Command& edit) { to_wire(gravity, edit.mutable_set_gravity()); });
}

Batch& Batch::set_title(std::string_view title) {
    return append(*this, bytes_,
                  [&](v1::Command& edit) { edit.mutable_set_settings()->set_title(request::text(title)); });
}

Receipt Client::push(const BodyRef& body, Vec2 impulse) { return inside_->answer(push_async(body, impulse)); }

std::future<Receipt> Client::push_async(const BodyRef& body, Vec2 impulse) {
    return inside_->play([&](Commands& commands, auto& ticketer) { return commands.push(body, impulse, ticketer); });
}

Receipt Client::grab(const BodyRef& body, Vec2 target) { return inside_->answer(grab_async(body, target)); }

std::future<Receipt> Client::grab_async(const BodyRef& body, Vec2 target) {
    return inside_->play([&](Commands& commands, auto& ticketer) { return commands.grab(body, target, ticketer); });
}

Receipt Client::let_go() { return inside_->answer(let_go_async()); }

std::future<Receipt> Client::let_go_async() {
    v1::Command command;
    command.mutable_let_go();
    return inside_->play(
        [&](Commands& commands, auto& ticketer) { return commands.send(command, receipt_of, ticketer); });
}

Added Client::add(std::string_view piece) { return inside_->ask(alone(Batch().add(piece)), added_of); }
Added Client::add_numbered(std::string_view piece) {
    return inside_->ask(alone(Batch().add_numbered(piece)), added_of);
}
Receipt Client::move(const Selection& parts, Vec2 by) { return inside_->ask(alone(Batch().move(parts, by))); }
Added Client::copy(const Selection& parts, Vec2 by) { return inside_->ask(alone(Batch().copy(parts, by)), added_of); }
Receipt Client::set_title(std::string_view title) { return inside_->ask(alone(Batch().set_title(title))); }
Receipt Client::set(const PartRef& part, std::string_view fields) {
    return inside_->ask(alone(Batch().set(part, fields)));
}
Receipt Client::remove(const PartRef& part) { return inside_->ask(alone(Batch().remove(part))); }
Receipt Client::set_link(const LinkRef& link, std::string_view fields) {
    return inside_->ask(alone(Batch().set_link(link, fields)));
}
Receipt Client::remove_link(const LinkRef& link) { return inside_->ask(alone(Batch().remove_link(link))); }
Receipt Client::set_label(LabelId label, std::string_view fields) {
    return inside_->ask(alone(Batch().set_label(label, fields)));
}
Receipt Client::remove_label(LabelId label) { return inside_->ask(alone(Batch().remove_label(label))); }
Receipt Client::cut(const PartRef& string) { return inside_->ask(alone(Batch().cut(string))); }
Receipt Client::set_force(const BodyRef& body, Vec2 force) {
    return inside_->ask(alone(Batch().set_force(body, force)));
}
Receipt Client::set_gravity(Vec2 gravity) { return inside_->ask(alone(Batch().set_gravity(gravity))); }

Receipt Client::place(const BodyRef& body, Vec2 position, Vec2 velocity) {
    return inside_->ask(alone(Batch().place(body, position, velocity)));
}

Added Client::apply(const Batch& edits) {
    v1::Command command;
    *command.mutable_batch() = request::batch(edits);
    return inside_->ask(std::move(command), added_of);
}

Undone Client::undo(bool force) {
    v1::Command command;
    command.mutable_undo()->set_force(force);
    return inside_->ask(std::move(command), undone_of);
}

Undone Client::redo(bool force) {
    v1::Command command;
    command.mutable_redo()->set_force(force);
    return inside_->ask(std::move(command), undone_of);
}

std::string Client::export_scene() {
    v1::Command command;
    command.mutable_export_scene();
    return inside_->ask(std::move(command), attachment_of);
}

}  // namespace tautline
