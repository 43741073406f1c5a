#include "server/physics/solver/rows.hpp"

#include <bit>

namespace tautline::physics {
namespace {

constexpr std::size_t min_region = 1000;   // Points.
constexpr std::size_t ground_spacing = 8;  // Points, so that no two grounds share a cache line.

}  // namespace

void Rows::reset(std::size_t point_count, Workers* workers) {
    point_count_ = point_count;
    workers_ = workers;
    region_count_ = std::bit_floor(std::clamp<std::size_t>(point_count / min_region, 1, max_regions));
    region_size_ = static_cast<std::uint32_t>(point_count / region_count_ + 1);
    if (sections_.size() < region_count_ + 3) sections_.resize(region_count_ + 3);
    const std::size_t room = point_count + (region_count_ > 1 ? (region_count_ + 1) * ground_spacing : 0);
    strings().reset(LinkKind::string, room, 0);
    for (std::size_t region = 0; region <= region_count_; ++region) {
        const bool own_ground = region_count_ > 1 && region < region_count_;
        sections_[1 + region].reset(
            LinkKind::contact, room,
            static_cast<std::uint32_t>(own_ground ? point_count + (region + 1) * ground_spacing : 0));
    }
    walls().reset(LinkKind::wall, room, 0);
    chains.clear();
    chains_meet = false;
    count = string_count = 0;
    total_mass = 0;
}

void Rows::allocate_points() {
    const std::size_t room = point_count_ + (region_count_ + 1) * ground_spacing;
    for (Scratch<Vec2>* field : {&positions, &velocities, &sums, &weights, &standings}) {
        if (field->size() < room) field->resize(room);
        const Vec2 ground = field == &standings ? Vec2{2, 0} : Vec2{};
        field->front() = ground;
        for (std::size_t region = 1; region <= region_count_; ++region)
            (*field)[point_count_ + region * ground_spacing] = ground;
    }
}

}  // namespace tautline::physics
