#pragma once

#include <cstddef>
#include <utility>

#include <tautline/v1/journal.pb.h>

#include "server/room/hands.hpp"
#include "server/room/permit.hpp"
#include "server/scene/live_scene.hpp"

namespace tautline::room {

/// A world and the hands in it: all of a room that a checkpoint holds. The same deeds at the same ticks give the same
/// bits.
class Sandbox {
public:
    explicit Sandbox(scene::Scene scene) : scene_(std::move(scene)) {}
    explicit Sandbox(const v1::SavedWorld& saved);  ///< Throws BadRecord.

    [[nodiscard]] v1::SavedWorld save() const;

    /// Takes a push, a grab, a letting go or an edit. Throws Refusal, and has then changed nothing.
    void apply(const v1::Command& command, const Permit& permit, v1::Reply& reply);

    /// False if it no longer applies, which only a changed solver can bring about.
    bool redo(const v1::Deed& deed);

    /// Returns how many bodies were lost.
    std::size_t step(const scene::Witness& witness = {});

    void set_threads(int count) { scene_.set_threads(count); }
    void report_events(bool wanted) { scene_.report_events(wanted); }

    [[nodiscard]] const scene::LiveScene& live() const { return scene_; }
    [[nodiscard]] const physics::World& world() const { return scene_.world(); }
    [[nodiscard]] const Hands& hands() const { return hands_; }

private:
    void grab(const v1::Grab& command, const Permit& permit);

    scene::LiveScene scene_;
    Hands hands_;
};

}  // namespace tautline::room
