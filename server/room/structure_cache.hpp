#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <tautline/structure.hpp>

#include "server/room/edit/live_scene.hpp"

namespace tautline::room {

/// Keeps a scene's Structure up to date from the changes that are made to it.
///
/// Other threads read each version, so it cannot be patched while they hold it. There are two copies, which take turns:
/// the older is patched if its readers have let go, and only otherwise is the whole copied.
class StructureCache {
public:
    void note(const v1::Edit& edit);
    void note_losses() { is_stale_ = true; }

    /// Snapshots carry a winch's length while it winds, and the structure gets it when it has stopped.
    void note_tick(const physics::World& world);

    /// Call when the scene is replaced.
    void forget();

    /// Whether `get` would give another than `earlier`.
    [[nodiscard]] bool differs_from(const std::shared_ptr<const Structure>& earlier) const {
        return is_stale_ || earlier != current_;
    }

    [[nodiscard]] const std::shared_ptr<const Structure>& get(const LiveScene& live);

private:
    struct Copy;

    template <class Id>
    void rewrite(Id id);

    std::shared_ptr<Copy> newer_;
    std::shared_ptr<Copy> older_;
    std::shared_ptr<const Structure> current_;  ///< That of `newer_`, as its readers share it.
    std::vector<StringId> winding_;             ///< The winches that were on their way in `current_`.
    std::uint64_t version_ = 0;
    bool is_stale_ = true;
};

}  // namespace tautline::room
