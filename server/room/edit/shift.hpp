#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include <tautline/v1/command.pb.h>

#include "server/room/edit/transaction.hpp"

namespace tautline::room {

/// The parts that a move or a copy names, and how far they go.
class Shift {
public:
    /// Throws Refusal if one is not there.
    Shift(const v1::Shift& command, const Transaction& scene);

    /// Each once, in rising order. The strings, rods and springs are those between two of the bodies.
    template <class Id>
    [[nodiscard]] const std::vector<Id>& ids() const {
        return std::get<std::vector<Id>>(ids_);
    }

    template <class Id>
    [[nodiscard]] std::size_t count() const {
        return ids<Id>().size();
    }

    /// The part as it is at its new place.
    template <class Id>
    [[nodiscard]] scene::Tagged<physics::PartOf<Id>> moved(Id id) const {
        scene::Tagged<physics::PartOf<Id>> entry{scene_.get(id), scene_.tag(id)};
        shift(entry.part);
        return entry;
    }

    /// All of them there, as new parts with numbered names.
    [[nodiscard]] scene::Piece copy() const;

private:
    void shift(physics::Body& body) const { body.position += by_; }
    void shift(physics::Tied auto& /*part*/) const {}
    void shift(physics::Label& /*label*/) const {}  // A command names none.
    void shift(physics::Wall& wall) const;
    void shift(physics::Zone& zone) const;
    [[nodiscard]] bool has(BodyId id) const { return std::ranges::binary_search(ids<BodyId>(), id); }
    void lead_round_copies(physics::String& string) const;
    [[nodiscard]] BodyId copy_of(BodyId id) const;

    const Transaction& scene_;
    Vec2 by_;
    std::tuple<std::vector<BodyId>, std::vector<StringId>, std::vector<WallId>, std::vector<ZoneId>, std::vector<RodId>,
               std::vector<SpringId>, std::vector<LabelId>>
        ids_;
};

}  // namespace tautline::room
