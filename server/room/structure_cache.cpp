#include "server/room/structure_cache.hpp"

#include <atomic>
#include <utility>

#include "server/room/describe.hpp"
#include "server/room/edit/part_messages.hpp"

namespace tautline::room {
namespace {

bool is_winding(const physics::String& string) { return string.reel && string.length != string.reel->to; }

}  // namespace

struct StructureCache::Copy {
    Structure structure;
    RewrittenParts rewritten;  ///< Since `structure` was made.
    std::atomic<bool> has_readers = false;
};

template <class Id>
void StructureCache::rewrite(Id id) {
    is_stale_ = true;
    for (Copy* copy : {newer_.get(), older_.get()}) {
        if (copy != nullptr) std::get<std::vector<Id>>(copy->rewritten).push_back(id);
    }
}

void StructureCache::note(const v1::Edit& edit) {
    for (const v1::Change& change : edit.changes()) {
        is_stale_ = is_stale_ || is_building(change);
        visit_part(change, [this](auto id, const auto& /*message*/) { this->rewrite(id); });
    }
}

void StructureCache::note_tick(const physics::World& world) {
    std::erase_if(winding_, [&](StringId id) {
        if (world.contains(id) && is_winding(world.string(id))) return false;
        rewrite(id);
        return true;
    });
}

void StructureCache::forget() {
    newer_ = older_ = nullptr;
    winding_.clear();
    is_stale_ = true;
}

const std::shared_ptr<const Structure>& StructureCache::get(const LiveScene& live) {
    if (!std::exchange(is_stale_, false)) return current_;
    if (!older_ || older_->has_readers) {
        older_ = std::make_shared<Copy>();
        if (newer_) std::tie(older_->structure, older_->rewritten) = std::tie(newer_->structure, newer_->rewritten);
    }
    std::swap(newer_, older_);
    describe(live, std::exchange(newer_->rewritten, {}), newer_->structure);
    winding_ = live.world().routed_strings();
    std::erase_if(winding_, [&live](StringId id) { return !is_winding(live.world().string(id)); });
    newer_->structure.version = ++version_;
    newer_->has_readers = true;
    current_.reset(&newer_->structure, [copy = newer_](const Structure*) { copy->has_readers = false; });
    return current_;
}

}  // namespace tautline::room
