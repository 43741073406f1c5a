#include "common/snapshot_codec.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <google/protobuf/io/coded_stream.h>

#include "common/framing.hpp"
#include "common/limits.hpp"
#include "common/protocol_error.hpp"

namespace tautline {
namespace {

constexpr int numbers_per_body = 4;

// With their tags: four 64-bit varints, two doubles, two 32-bit varints, and the lengths of four nested fields.
constexpr std::size_t max_part_header_bytes = 4 * 11 + 2 * 9 + 2 * 6 + 4 * 3;
constexpr std::size_t room_for_bodies = limits::max_datagram_bytes - datagram_header_bytes - max_part_header_bytes;

/// Writes as many bodies from `first` on as fit, and returns the index after them.
std::size_t write_run(const std::vector<BodyState>& bodies, std::size_t first, v1::ExactBodies& out) {
    out.Clear();
    std::size_t bytes = 0;
    std::size_t index = first;
    for (; index < bodies.size(); ++index) {
        const auto& [id, position, velocity] = bodies[index];
        bytes += google::protobuf::io::CodedOutputStream::VarintSize64(number(id)) + numbers_per_body * sizeof(double);
        if (bytes > room_for_bodies) break;
        out.add_ids(number(id));
        for (const double value : {position.x, position.y, velocity.x, velocity.y}) out.add_motions(value);
    }
    return index;
}

bool fits(const v1::SnapshotPart& part, const Structure& structure) {
    const auto& ids = part.exact().ids();
    const auto& motions = part.exact().motions();
    if (!part.has_exact() || part.structure_version() != structure.version) return false;
    if (part.body_count() != structure.bodies.size() || motions.size() != ids.size() * numbers_per_body) return false;
    if (std::size_t{part.first()} + static_cast<std::size_t>(ids.size()) > structure.bodies.size()) return false;
    const auto same_id = [](std::uint64_t id, const BodyInfo& body) { return id == number(body.id); };
    return std::equal(ids.begin(), ids.end(), structure.bodies.begin() + part.first(), same_id) &&
           std::ranges::all_of(motions, [](double value) { return std::isfinite(value); });
}

}  // namespace

Messages encode_snapshot(const Snapshot& snapshot, SnapshotUse use) {
    v1::ServerMessage message;
    v1::SnapshotPart& part = use == SnapshotUse::stream ? *message.mutable_snapshot() : *message.mutable_state();
    part.set_sequence(snapshot.sequence);
    part.set_epoch(snapshot.epoch);
    part.set_structure_version(snapshot.structure->version);
    part.set_tick(snapshot.tick);
    part.set_time(snapshot.time);
    part.set_clock_speed(snapshot.clock_speed);
    part.set_body_count(static_cast<std::uint32_t>(snapshot.bodies.size()));

    Messages messages;
    std::size_t next = 0;
    do {
        part.set_first(static_cast<std::uint32_t>(next));
        next = write_run(snapshot.bodies, next, *part.mutable_exact());
        messages.push_back(message.SerializeAsString());
    } while (next < snapshot.bodies.size());
    return messages;
}

SnapshotDecoder::SnapshotDecoder(const v1::SnapshotPart& part, std::shared_ptr<const Structure> structure)
    : snapshot_{.sequence = part.sequence(),
                .epoch = part.epoch(),
                .tick = part.tick(),
                .time = part.time(),
                .clock_speed = part.clock_speed(),
                .structure = std::move(structure)},
      received_(snapshot_.structure->bodies.size()),
      missing_(received_.size()) {
    if (!std::isfinite(part.time()) || !std::isfinite(part.clock_speed()) || part.clock_speed() < 0) {
        throw ProtocolError("a snapshot's time or clock speed is out of range");
    }
    snapshot_.bodies.reserve(missing_);
    for (const BodyInfo& body : snapshot_.structure->bodies) snapshot_.bodies.push_back({.id = body.id});
    add(part);
}

void SnapshotDecoder::add(const v1::SnapshotPart& part) {
    if (part.sequence() != snapshot_.sequence || !fits(part, *snapshot_.structure)) {
        throw ProtocolError("a snapshot does not match the world's structure");
    }
    const auto& motions = part.exact().motions();
    std::size_t index = part.first();
    for (int at = 0; at < motions.size(); at += numbers_per_body, ++index) {
        if (received_[index]) continue;
        received_[index] = true;
        --missing_;
        snapshot_.bodies[index].position = {motions[at], motions[at + 1]};
        snapshot_.bodies[index].velocity = {motions[at + 2], motions[at + 3]};
    }
}

Snapshot SnapshotDecoder::take() {
    snapshot_.exact = whole();
    return std::move(snapshot_);
}

}  // namespace tautline
