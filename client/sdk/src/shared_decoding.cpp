#include "client/sdk/src/shared_decoding.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tautline {
namespace {

auto contents_of(const v1::SnapshotPart& part) {
    const v1::CompactBodies& run = part.compact();
    return std::tuple(part.sequence(), part.first(), part.epoch(), part.structure_version(), part.tick(),
                      part.body_count(), part.has_compact(), run.count(), run.baseline_age(), run.step(),
                      run.position_order(), run.velocity_order(), run.has_clock_speed(), run.clock_speed(),
                      std::string_view(run.bits()), part.route_runs(), part.has_routes(), part.routes().index());
}

bool have_same_rows(const v1::RouteRun& a, const v1::RouteRun& b) {
    using std::ranges::equal;
    return equal(a.strings(), b.strings()) && equal(a.bodies(), b.bodies()) && equal(a.turns(), b.turns()) &&
           equal(a.sixteenths(), b.sixteenths()) && equal(a.reeled(), b.reeled()) && equal(a.lengths(), b.lengths());
}

/// The number of parts if it has no such one.
std::size_t place_of(const v1::SnapshotPart& part, const std::vector<v1::SnapshotPart>& parts) {
    const auto found = std::ranges::find(parts, contents_of(part), contents_of);
    if (found == parts.end() || !have_same_rows(found->routes(), part.routes())) return parts.size();
    return static_cast<std::size_t>(found - parts.begin());
}

bool are_equal(const RoundedSnapshot& a, const RoundedSnapshot& b) {
    return std::tie(a.sequence, a.epoch, a.tick, a.clock_speed, a.step, a.structure, a.motions) ==
           std::tie(b.sequence, b.epoch, b.tick, b.clock_speed, b.step, b.structure, b.motions);
}

}  // namespace

std::shared_ptr<const Structure> DecodeCache::share(std::shared_ptr<const Structure> structure) {
    for (const std::weak_ptr<const Structure>& known : structures_) {
        if (auto other = known.lock(); other && *other == *structure) return other;
    }
    if (structures_.size() == max_structures) structures_.pop_back();
    structures_.emplace_front(structure);
    return structure;
}

std::shared_ptr<const Decoded> DecodeCache::share(Decoded decoded) {
    for (const std::shared_ptr<const Decoded>& other : snapshots_) {
        if (!are_equal(*other->rounded, *decoded.rounded) || other->snapshot->routes != decoded.snapshot->routes)
            continue;
        decoded.rounded = other->rounded;
        decoded.snapshot = other->snapshot;
        break;
    }
    std::size_t bodies = decoded.snapshot->bodies.size();
    const auto too_many = std::ranges::find_if(snapshots_, [&bodies](const std::shared_ptr<const Decoded>& other) {
        return (bodies += other->snapshot->bodies.size()) > max_bodies;
    });
    snapshots_.erase(too_many, snapshots_.end());
    if (snapshots_.size() == max_snapshots) snapshots_.pop_back();
    return snapshots_.emplace_front(std::make_shared<const Decoded>(std::move(decoded)));
}

std::shared_ptr<const Decoded> DecodeCache::find(const v1::SnapshotPart& part, const Structure* structure,
                                                 const RoundedSnapshot* baseline) const {
    const auto found = std::ranges::find_if(snapshots_, [&](const std::shared_ptr<const Decoded>& known) {
        return known->baseline.get() == baseline && known->rounded->structure.get() == structure &&
               place_of(part, known->parts) < known->parts.size();
    });
    return found != snapshots_.end() ? *found : nullptr;
}

Arrival::Arrival(const v1::SnapshotPart& part, std::shared_ptr<const Structure> structure,
                 std::shared_ptr<const RoundedSnapshot> baseline, DecodeCache* cache)
    : cache_(part.has_compact() ? cache : nullptr), own_{.baseline = std::move(baseline)} {
    if (cache_ != nullptr) followed_ = cache_->find(part, structure.get(), own_.baseline.get());
    if (followed_) {
        heard_.resize(followed_->parts.size());
        add(part);
        return;
    }
    decoder_.emplace(part, std::move(structure), own_.baseline);
    if (cache_ != nullptr) own_.parts.push_back(part);
}

void Arrival::add(const v1::SnapshotPart& part) {
    if (!decoder_) {
        if (const std::size_t place = place_of(part, followed_->parts); place < heard_.size()) {
            if (!heard_[place]) ++parts_heard_;
            heard_[place] = true;
            return;
        }
        stop_following();
    }
    const std::size_t missing = decoder_->missing();
    decoder_->add(part);
    if (cache_ != nullptr && decoder_->missing() < missing) own_.parts.push_back(part);
}

void Arrival::stop_following() {
    for (std::size_t i = 0; i < heard_.size(); ++i) {
        if (!heard_[i]) continue;
        const v1::SnapshotPart& part = own_.parts.emplace_back(followed_->parts[i]);
        if (decoder_) {
            decoder_->add(part);
        } else {
            decoder_.emplace(part, followed_->rounded->structure, own_.baseline);
        }
    }
}

Arrival::Result Arrival::finish() {
    if (!decoder_ && whole()) return {followed_->snapshot, followed_->rounded};
    if (!decoder_) stop_following();
    if (!whole())
        return {.with_gaps = decoder_->take(), .received = decoder_->received(), .has_routes = decoder_->has_routes()};
    own_.rounded = decoder_->as_baseline();
    own_.snapshot = std::make_shared<const Snapshot>(decoder_->take());
    if (cache_ == nullptr) return {own_.snapshot, own_.rounded};
    const std::shared_ptr<const Decoded> shared = cache_->share(std::move(own_));
    return {shared->snapshot, shared->rounded};
}

}  // namespace tautline
