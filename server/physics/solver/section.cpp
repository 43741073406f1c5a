#include "server/physics/solver/section.hpp"

#include <bit>
#include <cassert>
#include <utility>

namespace tautline::physics {
namespace {

constexpr std::ptrdiff_t blocks_at_a_time = 32;
constexpr std::size_t few_blocks = 8;

constexpr RowBlock blank(double span) {
    RowBlock block{};
    block.normal_x.fill(1);
    block.inverse_size.fill(1);
    block.hub.fill(1);
    block.span.fill(span);
    block.target.fill(-out_of_reach);
    return block;
}

/// A block whose rows are all wide open. Their ends are on one spot, so only a negative span is outside a circle.
const RowBlock& blank_for(Boundary boundary) {
    static constexpr RowBlock apart = blank(-1);
    static constexpr RowBlock slack = blank(out_of_reach);
    return boundary == Boundary::outside_circle ? apart : slack;
}

[[maybe_unused]] bool has_point(const RowBlock& block, std::uint32_t point) {
    return point != 0 && std::ranges::count(block.a, point) + std::ranges::count(block.b, point) > 0;
}

}  // namespace

void Section::reset(const RowLaw& law, std::uint32_t ground, std::atomic<std::ptrdiff_t>& blocks_left, bool has_most) {
    for (std::uint32_t slot = 0; slot < slots_used_ && !blocks_.empty(); ++slot) close(slot);
    std::fill_n(open_.begin(), std::exchange(slots_used_, 0), none);
    blocks_.clear();
    offsets_.clear();
    due.clear();
    loaded_contacts = 0;
    law_ = law;
    ground_ = ground;
    count_ = 0;
    blocks_left_ = &blocks_left;
    blocks_taken_ = 0;
    full_room_ = has_most ? static_cast<std::size_t>(blocks_left.load(std::memory_order_relaxed)) + 1 : 0;
}

std::uint32_t Section::add(std::uint32_t a, std::uint32_t b) {
    assert(a != b && "a row joins two different points");
    if (blocks_.size() > blocks_taken_) [[unlikely]]
        take_blocks();
    std::uint32_t slot = 0;
    if (!law_.chained) {
        std::uint64_t& slots_of_a = open_slots_of(a);
        std::uint64_t& slots_of_b = open_slots_of(b);
        slot = static_cast<std::uint32_t>(std::countr_one((a != 0 ? slots_of_a : 0) | slots_of_b));
        if (slot == open_.size()) {
            slot = static_cast<std::uint32_t>(blocks_.size() % open_.size());
            close(slot);
        }
        slots_of_a |= a != 0 ? std::uint64_t{1} << slot : 0;
        slots_of_b |= std::uint64_t{1} << slot;
    }
    if (open_[slot] == none) open(slot);
    RowBlock& block = blocks_[open_[slot]];
    assert((law_.chained || !(has_point(block, a) || has_point(block, b))) && "no two swept rows share a point");
    const auto row = static_cast<std::uint32_t>(open_[slot] * RowBlock::width + block.count);
    block.a[block.count] = a != 0 ? a : ground_;
    block.b[block.count] = b != 0 ? b : ground_;
    ++count_;
    if (++block.count == RowBlock::width) close(slot);
    return row;
}

std::uint32_t Section::add_run(std::uint32_t count) {
    const auto first = static_cast<std::uint32_t>(blocks_.size() * RowBlock::width);
    count_ += count;
    while (count > 0) {
        if (blocks_.size() > blocks_taken_) take_blocks();
        count -= add_block().count = std::min<std::uint32_t>(count, RowBlock::width);
    }
    return first;
}

void Section::take_blocks() {
    abandon_if_stopped();
    blocks_taken_ += blocks_at_a_time;
    if (blocks_left_->fetch_sub(blocks_at_a_time) < blocks_at_a_time) throw OverBudget();
    // Growing needs the old room and the new at once, so one that may need the whole limit takes it in one go.
    if (blocks_taken_ >= blocks_.capacity() && 4 * blocks_taken_ > full_room_) blocks_.reserve(full_room_);
}

RowBlock& Section::add_block() {
    blocks_.expect(blocks_.size() + 1);
    RowBlock& block = blocks_.emplace_back(blank_for(law_.boundary));
    if (blocks_.size() > few_blocks) prefetch(block, few_blocks);
    block.a.fill(ground_);
    block.b.fill(ground_);
    if (!offsets_.empty()) offsets_.emplace_back();
    return block;
}

void Section::open(std::uint32_t slot) {
    slots_used_ = std::max(slots_used_, slot + 1);
    open_[slot] = static_cast<std::uint32_t>(blocks_.size());
    add_block();
}

void Section::close(std::uint32_t slot) {
    if (open_[slot] == none) return;
    const RowBlock& block = blocks_[open_[slot]];
    open_[slot] = none;
    if (law_.chained) return;
    for (std::uint32_t lane = 0; lane < RowBlock::width; ++lane) {
        open_slots_of(block.a[lane]) &= ~(std::uint64_t{1} << slot);
        open_slots_of(block.b[lane]) &= ~(std::uint64_t{1} << slot);
    }
}

}  // namespace tautline::physics
