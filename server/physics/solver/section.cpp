#include "server/physics/solver/section.hpp"

#include <bit>

namespace tautline::physics {
namespace {

constexpr Batch blank(double span) {
    Batch batch{};
    for (Batch::Numbers* ones : {&batch.normal_x, &batch.offset_x, &batch.inverse_mass_a, &batch.weight, &batch.hub})
        ones->fill(1);
    batch.span.fill(span);
    batch.target.fill(-out_of_reach);
    return batch;
}

// In the order of LinkKind.
constexpr std::array<Batch, 3> blanks{blank(0), blank(out_of_reach), blank(out_of_reach)};

}  // namespace

void Section::reset(LinkKind kind, std::size_t point_count, std::uint32_t ground) {
    for (std::uint32_t slot = 0; slot < open_.size() && !batches_.empty(); ++slot) close(slot);
    open_.fill(none);
    batches_.clear();
    links.clear();
    kind_ = kind;
    ground_ = ground;
    point_count_ = point_count;
}

std::uint32_t Section::add(std::uint32_t a, std::uint32_t b) {
    std::uint32_t slot = 0;
    if (kind_ != LinkKind::string) {
        if (open_slots_.size() < point_count_) open_slots_.resize(point_count_);
        slot = static_cast<std::uint32_t>(std::countr_one(static_cast<std::uint16_t>(open_slots_[a] | open_slots_[b])));
        if (slot == open_.size()) {
            slot = static_cast<std::uint32_t>(batches_.size() % open_.size());
            close(slot);
        }
        open_slots_[a] |= a != 0 ? 1U << slot : 0;
        open_slots_[b] |= 1U << slot;
    }
    if (open_[slot] == none) open(slot);
    Batch& batch = batches_[open_[slot]];
    const auto row = static_cast<std::uint32_t>(open_[slot] * Batch::width + batch.count);
    batch.a[batch.count] = a != 0 ? a : ground_;
    batch.b[batch.count] = b != 0 ? b : ground_;
    if (++batch.count == Batch::width) close(slot);
    return row;
}

void Section::open(std::uint32_t slot) {
    open_[slot] = static_cast<std::uint32_t>(batches_.size());
    Batch& batch = batches_.emplace_back(blanks[static_cast<std::size_t>(kind_)]);
    batch.a.fill(ground_);
    batch.b.fill(ground_);
}

void Section::close(std::uint32_t slot) {
    if (open_[slot] == none) return;
    const Batch& batch = batches_[open_[slot]];
    open_[slot] = none;
    if (kind_ == LinkKind::string) return;
    for (std::uint32_t lane = 0; lane < batch.count; ++lane) {
        open_slots_[batch.a[lane]] &= ~(1U << slot);
        open_slots_[batch.b[lane]] &= ~(1U << slot);
    }
}

}  // namespace tautline::physics
