#include "server/physics/solver/rows.hpp"

#include <bit>
#include <cmath>

namespace tautline::physics {
namespace {

// A region has at least this many points, and is at least this many of them thick, since one thread takes the borders.
constexpr double min_region = 1000;
constexpr double min_thickness = 8;
constexpr std::size_t ground_spacing = 8;  // Points, so that no two grounds share a cache line.

}  // namespace

void Rows::reset(std::size_t point_count, Workers* workers) {
    point_count_ = point_count;
    workers_ = workers;
    const auto points = static_cast<double>(point_count);
    const double regions = std::min(points / min_region, std::sqrt(points) / min_thickness);
    region_count_ = std::bit_floor(std::clamp<std::size_t>(static_cast<std::size_t>(regions), 1, max_regions));
    region_size_ = static_cast<std::uint32_t>(point_count / region_count_ + 1);
    if (sections_.size() < region_count_ + 3) sections_.resize(region_count_ + 3);
    strings().reset(LinkKind::string, 0);
    for (std::size_t region = 0; region < region_count_; ++region) {
        const std::size_t ground = region_count_ > 1 ? point_count + (region + 1) * ground_spacing : 0;
        contacts_in(region).reset(LinkKind::contact, static_cast<std::uint32_t>(ground));
    }
    borders().reset(LinkKind::contact, 0);
    walls().reset(LinkKind::wall, 0);
    chains.clear();
    chains_meet = false;
    count = string_count = 0;
    total_mass = 0;
}

void Rows::allocate_points() {
    const std::size_t room = point_count_ + (region_count_ + 1) * ground_spacing;
    const auto allocate = [&](auto& field, auto ground) {
        if (field.size() < room) field.resize(room);
        field.front() = ground;
        for (std::size_t region = 1; region <= region_count_; ++region)
            field[point_count_ + region * ground_spacing] = ground;
    };
    for (Scratch<Vec2>* field : {&positions, &velocities, &sums, &weights}) allocate(*field, Vec2{});
    allocate(standings, Vec2{2, 0});
    allocate(inverse_masses, 0.0);
}

}  // namespace tautline::physics
