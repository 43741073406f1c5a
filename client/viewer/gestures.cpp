#include "client/viewer/gestures.hpp"

#include "client/viewer/flick.hpp"

namespace tautline::viewer {

void Gestures::press(Vec2 pointer, const Snapshot& world, const Camera& camera) {
    pointer_ = pressed_at_ = pointer;
    held_ = pick_body(world, camera, pointer);
    panning_ = !held_;
}

void Gestures::press_to_pan(Vec2 pointer) {
    pointer_ = pointer;
    held_.reset();
    panning_ = true;
}

void Gestures::move(Vec2 pointer, Camera& camera) {
    if (panning_) camera.pan(pointer - pointer_);
    pointer_ = pointer;
    hovering_ = true;
}

std::optional<Flick> Gestures::release(const Snapshot& world, const Camera& camera) {
    const std::optional<Flick> flick = aim(world, camera);
    cancel();
    return flick;
}

void Gestures::cancel() {
    held_.reset();
    panning_ = false;
}

void Gestures::leave() { hovering_ = false; }

std::optional<Flick> Gestures::aim(const Snapshot& world, const Camera& camera) const {
    if (!held_ || length(pointer_ - pressed_at_) < dead_zone) return std::nullopt;
    const BodyInfo* body = world.structure->find_body(*held_);
    if (body == nullptr) return std::nullopt;  // It was removed while held.

    const Vec2 arrow = camera.to_world(pointer_) - world.body(body->id).position;
    const double view_height = camera.screen_size().y / camera.points_per_metre();
    const Vec2 velocity_change = flick_velocity(arrow, view_height, world.structure->gravity);
    return Flick{body->id, pointer_, velocity_change, velocity_change * body->mass};
}

std::optional<BodyId> Gestures::focus(const Snapshot& world, const Camera& camera) const {
    if (held_) return world.find_body(*held_) != nullptr ? held_ : std::nullopt;
    if (panning_ || !hovering_) return std::nullopt;
    return pick_body(world, camera, pointer_);
}

}  // namespace tautline::viewer
