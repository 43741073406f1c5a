#include "server/physics/island/cloth.hpp"

#include "server/physics/island/stillness.hpp"

namespace tautline::physics {

bool Cloth::add_brakes(double duration) {
    Scratch<Brake>& brakes = rows_.brakes;
    const std::size_t known = brakes.size();
    expected_.resize(known);
    if (brake_of_.size() < movers_.size()) brake_of_.resize(movers_.size());
    holds_.for_each_in_turn([&](std::uint32_t index, const Mover& mover) {
        if (!mover.resisted || !mover.held()) return;
        const Body& body = movers_.frame().state.bodies.parts[mover.body];
        std::uint32_t& number = brake_of_[index];
        if (body.deceleration == 0 || (number < known && brakes[number].point == index)) return;
        const Vec2 unbraked =
            rows_.weights[index] + holds_[index].link_acceleration - holds_[index].known_velocity * body.drag;
        number = static_cast<std::uint32_t>(brakes.size());
        expected_.push_back((mover.path.acceleration - unbraked) * duration);
        brakes.push_back({index, 1 / stillness::size_of(mover.radius), body.deceleration * duration, expected_.back()});
    });
    return brakes.size() > known;
}

void Cloth::restart() {
    for (std::size_t i = 0; i < rows_.brakes.size(); ++i) rows_.brakes[i].change = expected_[i];
}

void Cloth::remove_brakes() { rows_.brakes.clear(); }

}  // namespace tautline::physics
