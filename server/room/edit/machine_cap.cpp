#include "server/room/edit/machine_cap.hpp"

#include <cmath>
#include <set>
#include <tuple>

#include "server/room/stop.hpp"
#include "server/scene/tying.hpp"

namespace tautline::room {
namespace {

/// N, in a World or a Transaction. Damping is left out, since it only resists what something else has begun.
double force_of(SpringId id, const auto& world) {
    if (!world.contains(id)) return 0;
    const physics::Spring spring = world.get(id);
    const double span = scene::spanned_length(spring, [&](BodyId body) { return scene::circle_of(world.get(body)); });
    return spring.stiffness * std::abs(span - spring.length);
}

bool starts_drive(BodyId id, const Transaction& scene) {
    const std::optional<physics::Drive> drive = scene.get(id).drive;
    return drive && (!scene.world().contains(id) || scene.world().get(id).drive != drive);
}

/// A winch that is given more string, or another load, starts again.
bool starts_winch(StringId id, const Transaction& scene) {
    const auto work_of = [](const physics::String& of) {
        return std::tuple(of.reel, of.length, of.a, of.b, of.offset_a, of.offset_b);
    };
    const physics::String string = scene.get(id);
    return string.reel && (!scene.world().contains(id) || work_of(scene.world().get(id)) != work_of(string));
}

}  // namespace

void check_machines(const Transaction& scene, const Permit& permit) {
    if (permit.impulses == nullptr || permit.impulses->max_force() == 0) return;
    std::set<Subject> subjects;
    for (const Touch& touch : scene.touches()) subjects.insert(touch.subject);
    const auto check_spring = [&](SpringId id) {
        permit.impulses->check_spring(force_of(id, scene.world()), force_of(id, scene));
    };
    for (const Subject& subject : subjects) {
        abandon_if(permit.stop);
        if (const auto* spring = std::get_if<SpringId>(&subject)) check_spring(*spring);
        if (const auto* string = std::get_if<StringId>(&subject); string != nullptr && scene.contains(*string)) {
            if (starts_winch(*string, scene)) permit.impulses->check_unbounded("winch");
        }
        if (const auto* body = std::get_if<BodyId>(&subject); body != nullptr && scene.contains(*body)) {
            if (starts_drive(*body, scene)) permit.impulses->check_unbounded("drive");
            for (const SpringId id : scene.tied_to<SpringId>(*body)) check_spring(id);
        }
    }
}

}  // namespace tautline::room
