#include "client/sdk/src/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/sdk/src/path_between.hpp"
#include "client/sdk/src/routes_between.hpp"
#include "common/ties.hpp"

namespace tautline {
namespace {

// Past this size only what drawing may need is kept.
constexpr std::size_t modest_bytes = 1024 * 1024;
constexpr double useful_past = 1.5;  // s

std::shared_ptr<const std::vector<bool>> tied_bodies(const Structure& structure) {
    std::vector<bool> tied(structure.bodies.size());
    for_each_tie(structure, [&](const auto& tie) {
        for (const BodyId end : {tie.a, tie.b}) {
            if (const BodyInfo* body = structure.find_body(end))
                tied[static_cast<std::size_t>(body - structure.bodies.data())] = true;
        }
    });
    return std::make_shared<const std::vector<bool>>(std::move(tied));
}

bool was_placed(const Snapshot& before, std::size_t index_before, const Snapshot& after, std::size_t index_after) {
    return before.structure != after.structure &&
           before.structure->bodies[index_before].placements != after.structure->bodies[index_after].placements;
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
           structure.walls.size() * sizeof(WallInfo) + structure.rods.size() * sizeof(RodInfo) +
           structure.springs.size() * sizeof(SpringInfo);
}

}  // namespace

bool Timeline::add(Snapshot snapshot, const std::vector<bool>& received, std::size_t max_bytes, bool has_routes) {
    std::vector<double> heard_at;
    if (!received.empty() && !(is_continued_by(snapshot) && fill_gaps(snapshot, received, heard_at))) return false;
    if (!has_routes) {
        if (!is_continued_by(snapshot) || snapshot.structure != newest().structure) return false;
        snapshot.routes = newest().routes;
    }
    const double routes_heard_at = has_routes ? snapshot.time : frames_.back()->routes_heard_at;
    append({std::make_shared<const Snapshot>(std::move(snapshot)), std::move(heard_at), routes_heard_at}, max_bytes);
    return true;
}

void Timeline::add(std::shared_ptr<const Snapshot> whole, std::size_t max_bytes) {
    const double time = whole->time;
    append({std::move(whole), {}, time}, max_bytes);
}

void Timeline::clear() {
    frames_.clear();
    bytes_ = 0;
}

bool Timeline::is_continued_by(const Snapshot& snapshot) const {
    return !empty() && newest().epoch == snapshot.epoch && newest().time <= snapshot.time;
}

void Timeline::append(Frame frame, std::size_t max_bytes) {
    if (!is_continued_by(*frame.snapshot)) clear();
    frame.bytes = frame.snapshot->bodies.size() * sizeof(BodyState) + frame.heard_at.size() * sizeof(double);
    for (const StringRoute& route : frame.snapshot->routes)
        frame.bytes += sizeof route + route.over.size() * sizeof(Wrap);
    const bool same_structure = !empty() && newest().structure == frame.snapshot->structure;
    if (!same_structure) frame.bytes += bytes_of(*frame.snapshot->structure);
    frame.tied = same_structure ? frames_.back()->tied : tied_bodies(*frame.snapshot->structure);
    bytes_ += frame.bytes;
    frames_.push_back(std::make_shared<const Frame>(std::move(frame)));

    const auto has_too_much = [&] {
        const bool oldest_is_stale = newest().time - frames_.front()->snapshot->time > useful_past;
        return bytes_ > (oldest_is_stale ? std::min(depth_ * modest_bytes, max_bytes) : max_bytes) &&
               frames_.size() > min_snapshots;
    };
    while (frames_.size() > depth_ * max_snapshots || has_too_much()) {
        bytes_ -= frames_.front()->bytes;
        frames_.pop_front();
    }
}

bool Timeline::fill_gaps(Snapshot& snapshot, const std::vector<bool>& received, std::vector<double>& heard_at) const {
    std::vector<BodyState>& bodies = snapshot.bodies;
    heard_at.assign(bodies.size(), snapshot.time);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (received[i]) continue;
        const std::optional<std::size_t> known = index_of(newest(), bodies[i].id, i);
        if (!known || was_placed(newest(), *known, snapshot, i)) return false;
        bodies[i] = newest().bodies[*known];
        heard_at[i] = frames_.back()->time_of(*known);
    }
    return true;
}

Snapshot Timeline::sample(double time) const {
    const double oldest = frames_.front()->snapshot->time;
    time = std::isnan(time) ? oldest : std::clamp(time, oldest, horizon_of(newest()));
    const auto later = std::ranges::upper_bound(frames_, time, {}, [](auto& frame) { return frame->snapshot->time; });
    return sample_from(static_cast<std::size_t>(later - frames_.begin()) - 1, time);
}

std::optional<Snapshot> Timeline::after(std::uint64_t sequence) const {
    const auto next =
        std::ranges::upper_bound(frames_, sequence, {}, [](auto& frame) { return frame->snapshot->sequence; });
    if (next == frames_.end()) return std::nullopt;
    return sample_from(static_cast<std::size_t>(next - frames_.begin()), (*next)->snapshot->time);
}

Snapshot Timeline::sample_from(std::size_t frame, double time) const {
    Snapshot sample = *frames_[frame]->snapshot;
    if (frames_[frame]->heard_at.empty() && time == sample.time) {
        if (!sample.exact) settle_routes(sample);
        return sample;
    }

    constexpr double rounding = 1e-6;  // Ticks; keeps a time that lands on a tick from reading as the one before.
    sample.tick +=
        static_cast<std::uint64_t>(std::min((time - sample.time) * sample.structure->tick_rate + rounding, 0x1p62));
    sample.time = time;
    sample.exact = false;
    for (std::size_t i = 0; i < sample.bodies.size(); ++i) sample.bodies[i] = body_at(frame, i, time);
    move_routes(frame, sample);
    return sample;
}

void Timeline::move_routes(std::size_t frame, Snapshot& sample) const {
    const double start = frames_[frame]->routes_heard_at;
    for (std::size_t next = frame + 1; next < frames_.size(); ++next) {
        const double end = frames_[next]->routes_heard_at;
        if (end <= sample.time) continue;
        blend_routes(sample, *frames_[next]->snapshot, (sample.time - start) / (end - start));
        break;
    }
    settle_routes(sample);
}

BodyState Timeline::body_at(std::size_t frame, std::size_t body, double time) const {
    const Frame& earlier = *frames_[frame];
    const BodyState& from = earlier.snapshot->bodies[body];
    const double start = earlier.time_of(body);
    for (std::size_t next = frame + 1; next < frames_.size(); ++next) {
        const Frame& later = *frames_[next];
        const std::optional<std::size_t> index = index_of(*later.snapshot, from.id, body);
        if (!index || was_placed(*earlier.snapshot, body, *later.snapshot, *index)) break;
        const double end = later.time_of(*index);
        if (end <= time) continue;
        const BodyState& to = later.snapshot->bodies[*index];
        const Structure& structure = *earlier.snapshot->structure;
        const BodyInfo& info = structure.bodies[body];
        if ((*earlier.tied)[body] || info.fixed) return smooth_path(from, to, end - start, time - start);
        return loose_path(from, to, structure.gravity + info.force / info.mass, end - start, time - start);
    }
    return {from.id, from.position + from.velocity * std::min(time - start, max_extrapolation), from.velocity};
}

}  // namespace tautline
