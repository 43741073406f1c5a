#include <algorithm>
#include <functional>
#include <utility>

#include "common/codec/part_wire.hpp"
#include "common/codec/structure_codec.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"
#include "common/ties.hpp"

namespace tautline {
namespace {

constexpr double max_tick_rate = 1e6;  // Hz; far above any server's. Clients count ticks with it.

void read(const auto& in, auto& info) { read_traits(in, info); }
void read(const v1::Zone& in, ZoneInfo& zone) { read_traits(in, zone.shape); }

void read(const v1::Body& in, BodyInfo& body) {
    read_traits(in, body);
    body.placements = in.placements();
}

/// Returns how many entries it added.
template <class Written, class Removed, class Info, class Id>
std::size_t collect(const Written& written, const Removed& removed, std::vector<Info>& infos, std::vector<Id>& ids) {
    for (const auto& in : written) {
        Info& info = infos.emplace_back();
        info.id = Id{in.id()};
        read_tag(in, info);
        read(in, info);
    }
    for (const std::uint64_t id : removed) ids.push_back(Id{id});
    return static_cast<std::size_t>(written.size()) + static_cast<std::size_t>(removed.size());
}

template <class Info, class Id>
std::vector<Info> merged(const std::vector<Info>& before, std::vector<Info> written, const std::vector<Id>& removed) {
    if (std::ranges::adjacent_find(written, std::greater_equal{}, &Info::id) != written.end() ||
        !std::ranges::is_sorted(removed)) {
        throw ProtocolError("a structure's ids are not in rising order");
    }
    std::vector<Info> after;
    after.reserve(before.size() + written.size());
    auto next = written.begin();
    for (const Info& old : before) {
        for (; next != written.end() && next->id <= old.id; ++next) after.push_back(std::move(*next));
        const bool replaced = !after.empty() && after.back().id == old.id;
        if (!replaced && !std::ranges::binary_search(removed, old.id)) after.push_back(old);
    }
    std::move(next, written.end(), std::back_inserter(after));
    return after;
}

void check(const Structure& structure) {
    if (structure.bodies.size() + structure.strings.size() + structure.walls.size() + structure.zones.size() +
            structure.rods.size() + structure.springs.size() + structure.labels.size() >
        limits::max_structure_entries) {
        throw ProtocolError("a structure has too many parts");
    }
    if (!(structure.tick_rate > 0 && structure.tick_rate <= max_tick_rate)) {
        throw ProtocolError("a structure's tick rate is missing or out of range");
    }
    for_each_tie(structure, [&structure](const auto& tie) {
        if (structure.find_body(tie.a) == nullptr || structure.find_body(tie.b) == nullptr) {
            throw ProtocolError("a string, rod or spring is tied to a body that does not exist");
        }
    });
}

}  // namespace

bool StructureDecoder::add(const v1::StructurePart& part) {
    const std::uint64_t version = current_ ? current_->version : 0;
    if ((part.from_version() != 0 && part.from_version() != version) || part.version() <= version) {
        throw ProtocolError("a change to the structure does not follow from version " + std::to_string(version));
    }
    Structure& written = change_.written;
    change_.entries += collect(part.bodies(), part.removed_bodies(), written.bodies, change_.removed_bodies);
    change_.entries += collect(part.strings(), part.removed_strings(), written.strings, change_.removed_strings);
    change_.entries += collect(part.walls(), part.removed_walls(), written.walls, change_.removed_walls);
    change_.entries += collect(part.zones(), part.removed_zones(), written.zones, change_.removed_zones);
    change_.entries += collect(part.rods(), part.removed_rods(), written.rods, change_.removed_rods);
    change_.entries += collect(part.springs(), part.removed_springs(), written.springs, change_.removed_springs);
    change_.entries += collect(part.labels(), part.removed_labels(), written.labels, change_.removed_labels);
    if (change_.entries > limits::max_structure_entries) throw ProtocolError("a change has too many parts");
    if (part.last()) finish(part);
    return part.last();
}

void StructureDecoder::finish(const v1::StructurePart& last) {
    Change change = std::exchange(change_, {});
    const Structure empty;
    const Structure& before = last.from_version() == 0 ? empty : *current_;

    Structure after;
    after.version = last.version();
    after.title = last.settings().title();
    read_settings(last.settings(), after);
    after.bodies = merged(before.bodies, std::move(change.written.bodies), change.removed_bodies);
    after.strings = merged(before.strings, std::move(change.written.strings), change.removed_strings);
    after.walls = merged(before.walls, std::move(change.written.walls), change.removed_walls);
    after.zones = merged(before.zones, std::move(change.written.zones), change.removed_zones);
    after.rods = merged(before.rods, std::move(change.written.rods), change.removed_rods);
    after.springs = merged(before.springs, std::move(change.written.springs), change.removed_springs);
    after.labels = merged(before.labels, std::move(change.written.labels), change.removed_labels);
    check(after);
    current_ = std::make_shared<const Structure>(std::move(after));
}

}  // namespace tautline
