#include "server/physics/solver/section.hpp"

#include <bit>
#include <utility>

namespace tautline::physics {
namespace {

constexpr Batch blank(double span) {
    Batch batch{};
    batch.normal_x.fill(1);
    batch.weight.fill(1);
    batch.hub.fill(1);
    batch.span.fill(span);
    batch.target.fill(-out_of_reach);
    return batch;
}

// In the order of LinkKind. Both ends are on one spot, so it takes a negative span to open a contact.
constexpr std::array<Batch, 3> blanks{blank(-1), blank(out_of_reach), blank(out_of_reach)};

}  // namespace

void Section::reset(LinkKind kind, std::uint32_t ground) {
    for (std::uint32_t slot = 0; slot < slots_used_ && !batches_.empty(); ++slot) close(slot);
    std::fill_n(open_.begin(), std::exchange(slots_used_, 0), none);
    batches_.clear();
    offsets_.clear();
    links.clear();
    loaded_contacts = 0;
    kind_ = kind;
    ground_ = ground;
    count_ = 0;
}

std::uint32_t Section::add(std::uint32_t a, std::uint32_t b) {
    std::uint32_t slot = 0;
    if (kind_ != LinkKind::string) {
        std::uint64_t& slots_of_a = open_slots_of(a);
        std::uint64_t& slots_of_b = open_slots_of(b);
        slot = static_cast<std::uint32_t>(std::countr_one((a != 0 ? slots_of_a : 0) | slots_of_b));
        if (slot == open_.size()) {
            slot = static_cast<std::uint32_t>(batches_.size() % open_.size());
            close(slot);
        }
        slots_of_a |= a != 0 ? std::uint64_t{1} << slot : 0;
        slots_of_b |= std::uint64_t{1} << slot;
    }
    if (open_[slot] == none) open(slot);
    Batch& batch = batches_[open_[slot]];
    const auto row = static_cast<std::uint32_t>(open_[slot] * Batch::width + batch.count);
    batch.a[batch.count] = a != 0 ? a : ground_;
    batch.b[batch.count] = b != 0 ? b : ground_;
    ++count_;
    if (++batch.count == Batch::width) close(slot);
    return row;
}

void Section::open(std::uint32_t slot) {
    slots_used_ = std::max(slots_used_, slot + 1);
    open_[slot] = static_cast<std::uint32_t>(batches_.size());
    batches_.expect(batches_.size() + 1);
    Batch& batch = batches_.emplace_back(blanks[static_cast<std::size_t>(kind_)]);
    batch.fetch_next();
    batch.a.fill(ground_);
    batch.b.fill(ground_);
    if (!offsets_.empty()) offsets_.emplace_back();
}

void Section::close(std::uint32_t slot) {
    if (open_[slot] == none) return;
    const Batch& batch = batches_[open_[slot]];
    open_[slot] = none;
    if (kind_ == LinkKind::string) return;
    for (std::uint32_t lane = 0; lane < Batch::width; ++lane) {
        open_slots_of(batch.a[lane]) &= ~(std::uint64_t{1} << slot);
        open_slots_of(batch.b[lane]) &= ~(std::uint64_t{1} << slot);
    }
}

}  // namespace tautline::physics
