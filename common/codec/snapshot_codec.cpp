#include "common/codec/snapshot_codec.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <google/protobuf/io/coded_stream.h>

#include "common/codec/compact_codec.hpp"
#include "common/codec/padding.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"

namespace tautline {
namespace {

constexpr int numbers_per_body = 4;
constexpr double max_step = 1000;  // m; far above any that a server uses, and keeps every position finite.
constexpr const char* mismatch = "a snapshot does not match the world's structure";

// With their tags: four 64-bit varints, two doubles, two 32-bit varints, and the lengths of four nested fields.
constexpr std::size_t max_part_header_bytes = 4 * 11 + 2 * 9 + 2 * 6 + 4 * 3 + padding_overhead;
constexpr std::size_t room_for_bodies = limits::max_datagram_bytes - datagram_header_bytes - max_part_header_bytes;

/// Writes as many bodies from `first` on as fit in `room` bytes, and returns the index after them.
std::size_t write_run(const std::vector<BodyState>& bodies, std::size_t first, std::size_t room, v1::ExactBodies& out) {
    out.Clear();
    std::size_t bytes = 0;
    std::size_t index = first;
    for (; index < bodies.size(); ++index) {
        const auto& [id, position, velocity] = bodies[index];
        bytes += google::protobuf::io::CodedOutputStream::VarintSize64(number(id)) + numbers_per_body * sizeof(double);
        if (bytes > room) break;
        out.add_ids(number(id));
        for (const double value : {position.x, position.y, velocity.x, velocity.y}) out.add_motions(value);
    }
    return index;
}

std::shared_ptr<const std::vector<BodyId>> ids_in(const Structure& structure) {
    std::vector<BodyId> ids(structure.bodies.size());
    std::ranges::transform(structure.bodies, ids.begin(), &BodyInfo::id);
    return std::make_shared<const std::vector<BodyId>>(std::move(ids));
}

bool fits(const v1::SnapshotPart& part, const Structure& structure) {
    const std::size_t count =
        part.has_compact() ? part.compact().count() : static_cast<std::size_t>(part.exact().ids_size());
    return part.structure_version() == structure.version && part.body_count() == structure.bodies.size() &&
           part.first() + count <= structure.bodies.size();
}

bool has_exact_bodies(const v1::SnapshotPart& part, const Structure& structure) {
    const auto& ids = part.exact().ids();
    const auto& motions = part.exact().motions();
    if (!part.has_exact() || motions.size() != ids.size() * numbers_per_body) return false;
    const auto same_id = [](std::uint64_t id, const BodyInfo& body) { return id == number(body.id); };
    return std::equal(ids.begin(), ids.end(), structure.bodies.begin() + part.first(), same_id) &&
           std::ranges::all_of(motions, [](double value) { return std::isfinite(value); });
}

void write_header(const Snapshot& snapshot, v1::SnapshotPart& part) {
    part.set_sequence(snapshot.sequence);
    part.set_epoch(snapshot.epoch);
    part.set_structure_version(snapshot.structure->version);
    part.set_tick(snapshot.tick);
    part.set_time(snapshot.time);
    part.set_clock_speed(snapshot.clock_speed);
    part.set_body_count(static_cast<std::uint32_t>(snapshot.bodies.size()));
}

Snapshot header_of(const v1::SnapshotPart& part, std::shared_ptr<const Structure> structure) {
    return {.sequence = part.sequence(),
            .epoch = part.epoch(),
            .tick = part.tick(),
            .time = part.time(),
            .clock_speed = part.clock_speed(),
            .structure = std::move(structure)};
}

void check_clock(const Snapshot& snapshot) {
    if (std::isfinite(snapshot.time) && std::isfinite(snapshot.clock_speed) && snapshot.clock_speed >= 0) return;
    throw ProtocolError("a snapshot's time or clock speed is out of range");
}

}  // namespace

Messages encode_unmoved(const Snapshot& snapshot) {
    v1::ServerMessage message;
    write_header(snapshot, *message.mutable_snapshot());
    return {message.SerializeAsString()};
}

Snapshot decode_unmoved(const v1::SnapshotPart& part, const Snapshot* previous) {
    if (previous == nullptr || !fits(part, *previous->structure)) throw ProtocolError(mismatch);
    Snapshot snapshot = header_of(part, previous->structure);
    check_clock(snapshot);
    snapshot.bodies = previous->bodies;
    snapshot.routes = previous->routes;
    snapshot.exact = previous->exact;
    snapshot.accuracy = previous->accuracy;
    return snapshot;
}

Messages encode_snapshot(const Snapshot& snapshot, SnapshotUse use) {
    v1::ServerMessage message;
    v1::SnapshotPart& part = use == SnapshotUse::stream ? *message.mutable_snapshot() : *message.mutable_state();
    write_header(snapshot, part);
    const std::vector<v1::RouteRun> routes = encode_routes(snapshot, v1::SNAPSHOT_FORMAT_EXACT);
    part.set_route_runs(static_cast<std::uint32_t>(routes.size()));
    const std::size_t room = room_for_bodies - (routes.empty() ? 0 : route_runs_bytes);

    Messages messages;
    std::size_t next = 0;
    do {
        part.set_first(static_cast<std::uint32_t>(next));
        next = write_run(snapshot.bodies, next, room, *part.mutable_exact());
        messages.push_back(message.SerializeAsString());
    } while (next < snapshot.bodies.size());
    attach_routes(routes, message, messages);
    pad_to_one_size(messages);
    return messages;
}

SnapshotDecoder::SnapshotDecoder(const v1::SnapshotPart& part, std::shared_ptr<const Structure> structure,
                                 std::shared_ptr<const RoundedSnapshot> baseline)
    : snapshot_(header_of(part, std::move(structure))),
      baseline_(std::move(baseline)),
      received_(snapshot_.structure->bodies.size()),
      missing_(received_.size()),
      routes_(part) {
    if (part.has_compact()) start_compact(part);
    check_clock(snapshot_);
    const bool same_bodies = baseline_ && baseline_->ids && baseline_->structure == snapshot_.structure;
    const auto ids = same_bodies ? baseline_->ids : ids_in(*snapshot_.structure);
    if (rounded_) rounded_->ids = ids;
    snapshot_.bodies.reserve(missing_);
    for (const BodyId id : *ids) snapshot_.bodies.push_back({.id = id});
    add(part);
}

void SnapshotDecoder::start_compact(const v1::SnapshotPart& part) {
    const v1::CompactBodies& run = part.compact();
    const double step = baseline_ ? baseline_->step : run.step();
    snapshot_.time = static_cast<double>(part.tick()) / snapshot_.structure->tick_rate;
    snapshot_.clock_speed = run.has_clock_speed() ? run.clock_speed() : 1;
    snapshot_.accuracy = accuracy_of(step);
    rounded_ = std::make_shared<RoundedSnapshot>(RoundedSnapshot{part.sequence(), part.epoch(), part.tick(),
                                                                 snapshot_.clock_speed, step, snapshot_.structure,
                                                                 std::vector<RoundedMotion>(missing_)});
    if (!(step > 0 && step <= max_step) || (baseline_ && !can_be_baseline(*baseline_, *rounded_)))
        throw ProtocolError("a snapshot's step or baseline is out of range");
}

void SnapshotDecoder::add(const v1::SnapshotPart& part) {
    if (part.sequence() != snapshot_.sequence || !fits(part, *snapshot_.structure)) throw ProtocolError(mismatch);
    routes_.check(part, *snapshot_.structure);
    if (rounded_) {
        add_compact(part);
    } else {
        add_exact(part);
    }
    routes_.add(part);
}

bool SnapshotDecoder::is_new(std::size_t index) {
    if (received_[index]) return false;
    received_[index] = true;
    --missing_;
    return true;
}

void SnapshotDecoder::add_exact(const v1::SnapshotPart& part) {
    if (!has_exact_bodies(part, *snapshot_.structure)) throw ProtocolError(mismatch);
    const auto& motions = part.exact().motions();
    std::size_t index = part.first();
    for (int at = 0; at < motions.size(); at += numbers_per_body, ++index) {
        if (!is_new(index)) continue;
        snapshot_.bodies[index].position = {motions[at], motions[at + 1]};
        snapshot_.bodies[index].velocity = {motions[at + 2], motions[at + 3]};
    }
}

void SnapshotDecoder::add_compact(const v1::SnapshotPart& part) {
    if (!part.has_compact() || part.compact().baseline_age() != (baseline_ ? part.sequence() - baseline_->sequence : 0))
        throw ProtocolError("a snapshot's parts disagree on their baseline");
    std::size_t index = part.first();
    for (const RoundedMotion& motion : decode_compact(part.compact(), index, *rounded_, baseline_.get())) {
        if (is_new(index)) {
            rounded_->motions[index] = motion;
            snapshot_.bodies[index] = unround(snapshot_.bodies[index].id, motion, rounded_->step);
        }
        ++index;
    }
}

Snapshot SnapshotDecoder::take() {
    snapshot_.exact = whole() && !rounded_;
    if (has_routes()) snapshot_.routes = routes_.routes(*snapshot_.structure);
    return std::move(snapshot_);
}

}  // namespace tautline
