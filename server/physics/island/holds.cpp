#include "server/physics/island/holds.hpp"

#include <utility>

namespace tautline::physics {
namespace {

constexpr double touching = 0.01;  // Of a link's size.

double mass_of(const Mover& mover) { return mover.is_driven() ? 0 : 1 / mover.inverse_mass; }

}  // namespace

void Holds::reset() {
    regions_.resize(rows_.regions.count());
    for (Region& region : regions_.all()) region.active.clear();
    adjacent_.clear();
    held_count_ = 0;
    extremes_ = {};
    has_points_ = false;
}

void Holds::load() {
    struct Total {
        double mass = 0;
        std::size_t held = 0;
        Extremes extremes;

        void operator+=(const Total& other) {
            mass += other.mass;
            held += other.held;
            extremes += other.extremes;
        }
    };
    allocate_points();
    const Total total = rows_.regions.sum([&](std::size_t number) {
        Region& region = regions_[number];
        region.flagged.clear();
        Total sum;
        for (Mover& mover : movers_.in(number)) {
            if (mover.role == Role::free) continue;
            const std::uint32_t index = movers_.index_of(mover);
            region.active.push_back(index);
            if (!mover.held()) region.flagged.push_back(index);
            sum += {mass_of(mover), mover.held() ? 1U : 0U, start_hold(index, mover.path.acceleration)};
            present(points()[index]);
        }
        return sum;
    });
    rows_.total_mass = total.mass;
    held_count_ = total.held;
    extremes_ = total.extremes;
    for_each_flagged([&](std::uint32_t index) { adjacent_.push_back(index); });
    for (const Section& section : rows_.sections()) rows_.count += section.count();
}

void Holds::hold(std::uint32_t mover) {
    to_hold_.assign(1, mover);
    while (!to_hold_.empty()) {
        const std::uint32_t index = to_hold_.back();
        to_hold_.pop_back();
        if (index == 0 || movers_[index].held()) continue;
        activate(index);
        movers_[index].role = Role::held;
        ++held_count_;
        // A push on one end of a row of touching bodies must reach the other end in the same solve.
        links_.for_each_of(index, [&](std::uint32_t i) {
            if (!links_[i].has_row() && add_row(i) < touching * links_.shape(links_[i]).size)
                to_hold_.push_back(links_[i].other_than(index));
        });
    }
}

void Holds::hold_pushed() {
    pushed_.clear();
    std::erase_if(adjacent_, [&](std::uint32_t index) { return movers_[index].held(); });
    for (const std::uint32_t index : adjacent_) {
        if (rows_.velocities[index] != holds_[index].known_velocity) pushed_.push_back(index);
    }
    for (const std::uint32_t index : pushed_) hold(index);
}

double Holds::add_row(std::uint32_t index) {
    const Link& link = links_[index];
    activate(link.a);
    activate(link.b);
    ++rows_.count;
    spend(90);
    const RowRef row =
        make_row(index, links_.visit(link, [&](const auto& kind) { return kind.section_for(link, rows_); }));
    const Parabola line = links_.line_of(link, clock_.now);
    const Gap gap = links_.gap_of(link, line.position);
    row.set_normal(gap.normal);
    row[&RowBlock::floor] = std::min(gap.distance, 0.0);
    row.set(&RowBlock::rest_speed,
            links_.rest_speed(link, row[&RowBlock::restitution], gap.normal, line, clock_.substep));
    row.set(&RowBlock::pressing, std::max(movers_[link.a].pull, movers_[link.b].pull));
    return gap.distance;
}

void Holds::activate(std::uint32_t index) {
    Mover& mover = movers_[index];
    if (index == 0 || mover.role != Role::free) return;
    allocate_points();
    mover.role = Role::adjacent;
    adjacent_.push_back(index);
    regions_[rows_.regions.of(index)].active.push_back(index);
    rows_.total_mass += mass_of(mover);
    movers_.advance(mover, clock_.now);
    extremes_ += start_hold(index, movers_.traits(mover).acceleration);
    present(points()[index]);
}

void Holds::allocate_points() {
    if (std::exchange(has_points_, true)) return;
    rows_.allocate_points();
    if (holds_.size() < movers_.size()) holds_.resize(movers_.size());
    holds_[0] = {};
}

inline Holds::Extremes Holds::start_hold(std::uint32_t index, Vec2 weight) {
    const Mover& mover = movers_[index];
    holds_[index] = {.safe_position = mover.path.position};
    rows_.sums[index] = {};
    rows_.weights[index] = weight;
    rows_.inverse_masses[index] = mover.inverse_mass;
    rows_.supports[index] = {clock_.now == 0 ? static_cast<double>(mover.supports) : 0, mover.pull};
    return {rest::noise_in(mover.path.position), mover.is_driven() ? never : mover.inverse_mass, mover.inverse_mass,
            mover.pull};
}

bool Holds::is_consistent() const {
    const auto is_active = [&](std::uint32_t end) { return end == 0 || movers_[end].role != Role::free; };
    const auto is_sound = [&](const Link& link) {
        if (!movers_[link.a].held() && !movers_[link.b].held()) return !link.has_row();
        return link.has_row() && &links_[row_of(link, rows_).link()] == &link && is_active(link.a) && is_active(link.b);
    };
    return std::ranges::all_of(links_.all(), is_sound) &&
           std::cmp_equal(std::ranges::count_if(links_.all(), &Link::has_row),
                          rows_.count - rows_.coupled.rows.size()) &&
           std::cmp_equal(std::ranges::count_if(movers_.all(), &Mover::held), held_count_);
}

}  // namespace tautline::physics
