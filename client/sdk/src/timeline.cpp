#include "client/sdk/src/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tautline {
namespace {

/// The cubic that has both ends' positions and velocities, `elapsed` into their `span` (s). A parabola comes out exact.
BodyState hermite(const BodyState& from, const BodyState& to, double span, double elapsed) {
    const Vec2 mean_velocity = (to.position - from.position) / span;
    const Vec2 square = 3 * mean_velocity - 2 * from.velocity - to.velocity;
    const Vec2 cube = from.velocity + to.velocity - 2 * mean_velocity;
    const double s = elapsed / span;
    return {from.id, from.position + (from.velocity + (square + cube * s) * s) * elapsed,
            from.velocity + (2 * square + 3 * s * cube) * s};
}

/// Where `snapshot` has the body, trying first the place that it has unless the structure changed.
std::optional<std::size_t> index_of(const Snapshot& snapshot, BodyId id, std::size_t likely) {
    if (likely < snapshot.bodies.size() && snapshot.bodies[likely].id == id) return likely;
    const BodyState* found = snapshot.find_body(id);
    if (found == nullptr) return std::nullopt;
    return static_cast<std::size_t>(found - snapshot.bodies.data());
}

std::size_t bytes_of(const Structure& structure) {
    return structure.bodies.size() * sizeof(BodyInfo) + structure.strings.size() * sizeof(StringInfo) +
           structure.walls.size() * sizeof(WallInfo);
}

}  // namespace

bool Timeline::add(Snapshot snapshot, const std::vector<bool>& received) {
    Frame frame{.snapshot = std::move(snapshot)};
    const bool continues = !empty() && newest().epoch == frame.snapshot.epoch && newest().time <= frame.snapshot.time;
    if (!frame.snapshot.exact && !(continues && fill_gaps(frame, received))) return false;
    if (!continues) *this = {};

    frame.bytes = frame.snapshot.bodies.size() * sizeof(BodyState) + frame.heard_at.size() * sizeof(double);
    if (empty() || newest().structure != frame.snapshot.structure) frame.bytes += bytes_of(*frame.snapshot.structure);
    bytes_ += frame.bytes;
    frames_.push_back(std::make_shared<const Frame>(std::move(frame)));

    while (frames_.size() > max_snapshots || (bytes_ > max_bytes && frames_.size() > min_snapshots)) {
        bytes_ -= frames_.front()->bytes;
        frames_.pop_front();
    }
    return true;
}

bool Timeline::fill_gaps(Frame& frame, const std::vector<bool>& received) const {
    const Frame& previous = *frames_.back();
    std::vector<BodyState>& bodies = frame.snapshot.bodies;
    frame.heard_at.assign(bodies.size(), frame.snapshot.time);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (received[i]) continue;
        const std::optional<std::size_t> known = index_of(previous.snapshot, bodies[i].id, i);
        if (!known) return false;
        bodies[i] = previous.snapshot.bodies[*known];
        frame.heard_at[i] = previous.time_of(*known);
    }
    return true;
}

Snapshot Timeline::sample(double time) const {
    const double oldest = frames_.front()->snapshot.time;
    time = std::isnan(time) ? oldest : std::clamp(time, oldest, newest().time + max_extrapolation);
    const auto later = std::ranges::upper_bound(frames_, time, {}, [](auto& frame) { return frame->snapshot.time; });
    return sample_from(static_cast<std::size_t>(later - frames_.begin()) - 1, time);
}

std::optional<Snapshot> Timeline::after(std::uint64_t sequence) const {
    const auto next =
        std::ranges::upper_bound(frames_, sequence, {}, [](auto& frame) { return frame->snapshot.sequence; });
    if (next == frames_.end()) return std::nullopt;
    return sample_from(static_cast<std::size_t>(next - frames_.begin()), (*next)->snapshot.time);
}

Snapshot Timeline::sample_from(std::size_t frame, double time) const {
    Snapshot sample = frames_[frame]->snapshot;
    if (sample.exact && time == sample.time) return sample;

    constexpr double rounding = 1e-6;  // Ticks; keeps a time that lands on a tick from reading as the one before.
    sample.tick += static_cast<std::uint64_t>((time - sample.time) * sample.structure->tick_rate + rounding);
    sample.time = time;
    sample.exact = false;
    for (std::size_t i = 0; i < sample.bodies.size(); ++i) sample.bodies[i] = body_at(frame, i, time);
    return sample;
}

BodyState Timeline::body_at(std::size_t frame, std::size_t body, double time) const {
    const BodyState& from = frames_[frame]->snapshot.bodies[body];
    const double start = frames_[frame]->time_of(body);
    for (std::size_t next = frame + 1; next < frames_.size(); ++next) {
        const Frame& later = *frames_[next];
        const std::optional<std::size_t> index = index_of(later.snapshot, from.id, body);
        if (!index) break;
        const double end = later.time_of(*index);
        if (end > time) return hermite(from, later.snapshot.bodies[*index], end - start, time - start);
    }
    return {from.id, from.position + from.velocity * std::min(time - start, max_extrapolation), from.velocity};
}

}  // namespace tautline
