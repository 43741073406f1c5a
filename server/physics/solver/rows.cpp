#include "server/physics/solver/rows.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t ground_spacing = 8;  // Points, so that no two grounds share a cache line.

}  // namespace

void Rows::reset(std::size_t point_count, Workers* workers, const SectionLaws& laws, std::size_t max_blocks) {
    blocks_left_.store(static_cast<std::ptrdiff_t>(max_blocks), std::memory_order_relaxed);
    // Each section keeps the most room that it has ever needed, which together could come to several times the limit.
    std::size_t kept = 0;
    for (const Section& section : sections_.with_dropped()) kept += section.capacity();
    if (kept > max_blocks + max_blocks / 4) sections_ = {};
    regions.reset(point_count, workers);
    sections_.resize(walls_section(regions.count() - 1) + 1);
    strings().reset(laws.strings, 0, blocks_left_);
    borders().reset(laws.contacts, 0, blocks_left_);
    for (std::size_t region = 0; region < regions.count(); ++region) {
        const auto ground =
            static_cast<std::uint32_t>(regions.count() > 1 ? point_count + (region + 1) * ground_spacing : 0);
        contacts(region).reset(laws.contacts, ground, blocks_left_, regions.count() == 1);
        walls(region).reset(laws.walls, ground, blocks_left_);
    }
    brakes.clear();
    coupled.clear();
    chains.clear();
    chains_meet = false;
    count = string_count = 0;
    total_mass = 0;
}

void Rows::allocate_points() {
    const std::size_t room = regions.point_count() + (regions.count() + 1) * ground_spacing;
    const auto allocate = [&](auto& field, auto ground) {
        if (field.size() < room) field.resize(room);
        field.front() = ground;
        for (std::size_t region = 1; region <= regions.count(); ++region)
            field[regions.point_count() + region * ground_spacing] = ground;
    };
    for (Scratch<Vec2>* field : {&positions, &velocities, &sums, &weights}) allocate(*field, Vec2{});
    allocate(supports, Vec2{2, 0});
    allocate(inverse_masses, 0.0);
}

}  // namespace tautline::physics
