#include "tests/stress/run_hash.hpp"

#include <bit>
#include <initializer_list>
#include <span>
#include <variant>

namespace tautline::stress {
namespace {

void add_numbers(Hash& hash, std::initializer_list<double> numbers) {
    for (const double value : numbers) hash.add(std::bit_cast<std::uint64_t>(value));
}

void add_event(Hash& hash, const physics::Event& event) {
    add_numbers(hash, {event.time});
    hash.add(event.what.index());
    if (const auto* impact = std::get_if<physics::Impact>(&event.what)) {
        hash.add(number(impact->body));
        hash.add(impact->other.index());
        hash.add(std::visit([](auto id) { return number(id); }, impact->other));
        add_numbers(hash, {impact->impulse, impact->point.x, impact->point.y, impact->normal.x, impact->normal.y});
    } else if (const auto* taut = std::get_if<physics::StringTaut>(&event.what)) {
        hash.add(number(taut->string));
        add_numbers(hash, {taut->impulse});
    }
}

}  // namespace

std::uint64_t hash_of_run(physics::World world, int ticks, int threads) {
    Hash hash;
    for (int tick = 0; tick < ticks; ++tick) {
        if (tick == ticks / 2) world = physics::World(world.save());
        world.set_threads(threads);
        world.report_events(true);
        world.step();
        for (const physics::Event& event : world.events()) add_event(hash, event);
    }
    const physics::Checkpoint end = world.save();
    for (const auto& [id, body] : end.bodies.parts)
        add_numbers(hash, {body.position.x, body.position.y, body.velocity.x, body.velocity.y});
    for (const StringId id : world.string_ids()) add_numbers(hash, {world.tension(id)});
    // Without its version, so that raising that shows which scenes have really changed.
    for (const std::byte byte : std::span(end.solver).subspan(sizeof(std::uint64_t)))
        hash.add(std::to_integer<std::uint64_t>(byte));
    return hash.value();
}

}  // namespace tautline::stress
