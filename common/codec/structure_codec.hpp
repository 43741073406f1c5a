#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <tautline/structure.hpp>

#include "common/protocol/wire.hpp"

namespace tautline {

/// The messages that turn `from` into `to`. From a default Structure, they carry the whole of `to`.
[[nodiscard]] Messages encode_structure_change(const Structure& from, const Structure& to);

/// Follows a stream of changes to a structure.
class StructureDecoder {
public:
    /// True if this part ended a change, so that `current` is new. Throws ProtocolError.
    bool add(const v1::StructurePart& part);

    /// Null before the first change has ended.
    [[nodiscard]] const std::shared_ptr<const Structure>& current() const { return current_; }

private:
    struct Change {
        Structure written;
        std::vector<BodyId> removed_bodies;
        std::vector<StringId> removed_strings;
        std::vector<WallId> removed_walls;
        std::vector<ZoneId> removed_zones;
        std::vector<RodId> removed_rods;
        std::vector<SpringId> removed_springs;
        std::vector<LabelId> removed_labels;
        std::size_t entries = 0;
    };

    void finish(const v1::StructurePart& last);

    std::shared_ptr<const Structure> current_;
    Change change_;
};

}  // namespace tautline
