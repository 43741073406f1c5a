#include <tautline/client.hpp>

#include "client/sdk/src/client_inside.hpp"
#include "client/sdk/src/requests.hpp"
#include "common/protocol/wire.hpp"

// The Client's hands: what changes the world.
namespace tautline {

Receipt Client::push(const BodyRef& body, Vec2 impulse) { return inside_->answer(push_async(body, impulse)); }

std::future<Receipt> Client::push_async(const BodyRef& body, Vec2 impulse) {
    return inside_->send([&](Commands& commands) { return commands.push(body, impulse); });
}

Receipt Client::grab(const BodyRef& body, Vec2 target) {
    v1::Command command;
    *command.mutable_grab()->mutable_body() = request::body(body);
    to_wire(target, command.mutable_grab()->mutable_target());
    return inside_->ask(std::move(command));
}

Receipt Client::let_go() {
    v1::Command command;
    command.mutable_let_go();
    return inside_->ask(std::move(command));
}

Added Client::add(std::string_view piece) { return inside_->ask(request::add(piece), added_of); }
Receipt Client::set(const PartRef& part, std::string_view fields) { return inside_->ask(request::set(part, fields)); }
Receipt Client::remove(const PartRef& part) { return inside_->ask(request::remove(part)); }
Receipt Client::cut(const PartRef& string) { return inside_->ask(request::cut(string)); }
Receipt Client::set_force(const BodyRef& body, Vec2 force) { return inside_->ask(request::set_force(body, force)); }
Receipt Client::set_gravity(Vec2 gravity) { return inside_->ask(request::set_gravity(gravity)); }

Receipt Client::place(const BodyRef& body, Vec2 position, Vec2 velocity) {
    return inside_->ask(request::place(body, position, velocity));
}

Added Client::apply(const Batch& edits) {
    v1::Command command;
    *command.mutable_batch() = request::batch(edits);
    return inside_->ask(std::move(command), added_of);
}

std::string Client::export_scene() {
    v1::Command command;
    command.mutable_export_scene();
    return inside_->ask(std::move(command), attachment_of);
}

}  // namespace tautline
