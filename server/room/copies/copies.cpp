#include "server/room/copies/copies.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include <fmt/format.h>

#include "common/protocol/rows.hpp"
#include "server/physics/step/stepper.hpp"
#include "server/room/journal/saved_world.hpp"
#include "server/room/outcome.hpp"

namespace tautline::room {
namespace {

// In ticks of one part, each of which takes a few tenths of a microsecond.
constexpr std::uint64_t work_between_looks = 64;  // At the clock.
constexpr std::uint64_t least_work_of_task = 150;
constexpr std::uint64_t least_work_to_share = 8'000;  // Waking a thread and its spinning afterwards cost about 1,000.

void require_at_most(std::uint64_t amount, std::uint64_t most, const char* what) {
    if (amount > most) throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("{} is {}, not {}", what, most, amount));
}

std::size_t parts_to_copy(const LiveScene& scene) {
    const std::size_t parts = count_parts(scene.world());
    require_at_most(parts, max_parts_of_copy, "the most parts in a world that is copied");
    return std::max<std::size_t>(parts, 1);
}

std::span<double> row_of(std::span<double> rows, std::size_t row, std::size_t width) {
    return rows.subspan(row * width, width);
}

/// Throws Refusal unless there are that many rows, or none.
void take_rows(const std::string& bytes, std::size_t rows, const Columns& columns, const char* what,
               std::vector<double>& numbers) {
    const std::size_t wanted = rows * columns.width();
    if (bytes.empty() || bytes.size() == wanted * sizeof(double)) return unpack_rows(bytes, numbers);
    throw Refusal(v1::Refusal::INVALID,
                  fmt::format("the {} must be {} rows of {} numbers, which is {}, not {:g}", what, rows,
                              columns.width(), wanted, static_cast<double>(bytes.size()) / sizeof(double)));
}

}  // namespace

/// One task's look at the clock. The first to find that the slice is over tells the others.
class Copies::Watch {
public:
    Watch(Time end, const std::function<Time()>& now, std::atomic<bool>& is_late)
        : end_(end), now_(now), is_late_(is_late) {}

    void spend(std::uint64_t work) {
        work_ += work;
        if (work_ < work_between_looks) return;
        work_ = 0;
        if (now_() >= end_) is_late_ = true;
    }

    [[nodiscard]] bool is_late() const { return is_late_; }

private:
    Time end_;
    const std::function<Time()>& now_;
    std::atomic<bool>& is_late_;
    std::uint64_t work_ = 0;
};

Copies::Copies(const v1::MakeCopies& command, const LiveScene& scene, std::shared_ptr<PartBudget> budget)
    : share_(std::move(budget)),
      parts_of_one_(parts_to_copy(scene)),
      inputs_(command.inputs(), Columns::Use::writing, scene),
      outputs_(command.outputs(), Columns::Use::reading, scene),
      starts_(command.starts(), Columns::Use::writing, scene),
      tags_(static_cast<const scene::Tags&>(scene.scene())),
      start_(scene.world().save()),
      untouched_(start_) {
    const std::size_t count = command.count();
    if (count == 0) throw Refusal(v1::Refusal::INVALID, "there must be at least one copy");
    require_at_most(count, max_copies, "the most copies");
    require_at_most(count * std::max({inputs_.width(), outputs_.width(), starts_.width()}), max_copy_numbers,
                    "the most that the copies times their columns may come to");
    share_.claim(count * (parts_of_one_ + overhead_parts_of_copy));
    worlds_.resize(count);
    due_.resize(count);
    output_rows_.resize(count * outputs_.width());
}

Copies::~Copies() = default;

v1::CopyColumns Copies::columns() const {
    v1::CopyColumns all;
    *all.mutable_inputs() = inputs_.described();
    *all.mutable_outputs() = outputs_.described();
    *all.mutable_starts() = starts_.described();
    return all;
}

void Copies::require_copy(std::size_t copy) const {
    if (copy < worlds_.size()) return;
    throw Refusal(v1::Refusal::INVALID,
                  fmt::format("the copies count from 0 to {}, so there is no {}", worlds_.size() - 1, copy));
}

void Copies::begin(const v1::StepCopies& command) {
    require_at_most(command.ticks(), max_ticks_of_copies, "the most ticks in a step of copies");
    take_rows(command.inputs(), worlds_.size(), inputs_, "inputs", input_rows_);
    take_rows(command.starts(), static_cast<std::size_t>(command.reset_size()), starts_, "starts", start_rows_);
    std::ranges::fill(due_, Due{command.ticks()});

    std::size_t resets = 0;
    for (const std::uint32_t copy : command.reset()) {
        require_copy(copy);
        if (due_[copy].is_reset) throw Refusal(v1::Refusal::INVALID, fmt::format("copy {} would be reset twice", copy));
        due_[copy] = {.is_reset = true};
        if (start_rows_.empty()) continue;
        due_[copy].row = row_of(start_rows_, resets++, starts_.width());
        starts_.check(due_[copy].row, untouched_, copy);
    }
    for (std::size_t copy = 0; copy < worlds_.size() && !input_rows_.empty(); ++copy) {
        if (due_[copy].is_reset) continue;
        due_[copy].row = row_of(input_rows_, copy, inputs_.width());
        inputs_.check(due_[copy].row, world_of(copy), copy);
    }
    work_ = worlds_.size() * parts_of_one_ * (command.ticks() + 1);
}

bool Copies::advance(const Slice& slice, const std::function<Time()>& now) {
    physics::Workers alone;
    physics::Workers& workers = slice.workers != nullptr && work_ >= least_work_to_share ? *slice.workers : alone;
    while (steppers_.size() < workers.count()) steppers_.push_back(std::make_unique<physics::Stepper>());

    const std::size_t count = worlds_.size();
    const std::size_t tasks = std::clamp<std::uint64_t>(work_ / least_work_of_task, 1, count);
    std::atomic<bool> is_late = false;
    workers.run(tasks, [&](std::size_t task, std::size_t worker) {
        Watch watch(slice.end, now, is_late);
        for (std::size_t copy = count * task / tasks; copy < count * (task + 1) / tasks && !is_late; ++copy) {
            if (!due_[copy].is_done) advance(copy, *steppers_[worker], watch);
        }
    });
    return !is_late || std::ranges::all_of(due_, &Due::is_done);
}

void Copies::advance(std::size_t copy, physics::Stepper& stepper, Watch& watch) {
    Due& due = due_[copy];
    std::optional<physics::World>& world = worlds_[copy];
    const bool is_reset = std::exchange(due.is_reset, false);
    if (is_reset || !world) world.emplace(start_);
    world->use_stepper(&stepper);
    if (!due.row.empty()) (is_reset ? starts_ : inputs_).write(std::exchange(due.row, {}), *world);
    while (due.ticks > 0) {
        world->step();
        watch.spend(parts_of_one_);
        if (--due.ticks > 0 && watch.is_late()) return;
    }
    outputs_.read(*world, row_of(output_rows_, copy, outputs_.width()));
    due.is_done = true;
    watch.spend(parts_of_one_);
}

std::string Copies::outputs() const { return pack_rows(output_rows_); }

v1::SavedWorld Copies::save(std::size_t copy) const {
    require_copy(copy);
    return save_scene(world_of(copy), tags_);
}

}  // namespace tautline::room
