#include "common/codec/compact_codec.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/codec/bit_stream.hpp"
#include "common/codec/padding.hpp"
#include "common/codec/route_codec.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/limits.hpp"

namespace tautline {
namespace {

// With their tags: five 64-bit varints, two doubles, five 32-bit varints, and the lengths of three nested fields.
constexpr std::size_t max_header_bytes = 5 * 11 + 2 * 9 + 5 * 6 + 3 * 3 + padding_overhead;
constexpr std::size_t room_in_bits = 8 * (limits::max_datagram_bytes - datagram_header_bytes - max_header_bytes);

constexpr unsigned max_order = 50;
constexpr std::int64_t max_motion = std::int64_t{1} << 48U;

/// What a body's entry begins with.
struct Mark {
    std::uint64_t bits;
    unsigned count;
};

constexpr Mark moved{0b0, 1};
constexpr Mark flew{0b10, 2};
constexpr Mark stayed{0b11, 2};

/// Of the codes for positions, and for velocities.
using Orders = std::array<unsigned, 2>;
using Residuals = std::array<std::uint64_t, 4>;

/// Where the baseline says that each body should be by now.
class Predictor {
public:
    Predictor(const RoundedSnapshot& snapshot, const RoundedSnapshot* baseline)
        : structure_(*snapshot.structure), baseline_(baseline) {
        if (baseline == nullptr) return;
        const double elapsed = static_cast<double>(snapshot.tick - baseline->tick) / structure_.tick_rate;
        const Vec2 gain = structure_.gravity * elapsed / (steps_per_speed * snapshot.step);
        fall_ = {nearest_whole(gain.x), nearest_whole(gain.y)};
        steps_per_sum_ = steps_per_speed / 2 * elapsed;
    }

    /// Zeros for a body that the baseline lacks.
    [[nodiscard]] RoundedMotion earlier(std::size_t index) const {
        if (baseline_ == nullptr) return {};
        const Structure& then = *baseline_->structure;
        if (&then == &structure_) return baseline_->motions[index];
        const BodyInfo* body = then.find_body(structure_.bodies[index].id);
        return body == nullptr ? RoundedMotion{}
                               : baseline_->motions[static_cast<std::size_t>(body - then.bodies.data())];
    }

    [[nodiscard]] std::int64_t velocity(const RoundedMotion& earlier, std::size_t axis, bool flown) const {
        return earlier[2 + axis] + fall_[axis] * static_cast<std::int64_t>(flown);
    }

    /// From the mean of its velocities then and now, which is exact in flight and halves the miss after an impact.
    [[nodiscard]] std::int64_t position(const RoundedMotion& earlier, std::size_t axis, std::int64_t velocity) const {
        return earlier[axis] + nearest_whole(static_cast<double>(earlier[2 + axis] + velocity) * steps_per_sum_);
    }

    [[nodiscard]] Residuals residuals(const RoundedMotion& earlier, const RoundedMotion& motion, bool flown) const {
        Residuals found{};
        for (std::size_t axis = 0; axis < 2; ++axis) {
            found[axis] = zigzag(motion[axis] - position(earlier, axis, motion[2 + axis]));
            found[2 + axis] = zigzag(motion[2 + axis] - velocity(earlier, axis, flown));
        }
        return found;
    }

private:
    const Structure& structure_;
    const RoundedSnapshot* baseline_;
    double steps_per_sum_ = 0;
    std::array<std::int64_t, 2> fall_{};
};

unsigned bits_for(const Residuals& residuals, Orders orders) {
    unsigned bits = 0;
    for (std::size_t i = 0; i < residuals.size(); ++i) bits += code_bits(residuals[i], orders[i / 2]);
    return bits;
}

/// A body's residuals if it is marked as moved, and as flown; or else how many bodies in a row stayed.
struct Entry {
    Residuals moved{};
    Residuals flew{};
    std::uint32_t stayed = 0;
};

std::vector<Entry> entries_of(const RoundedSnapshot& snapshot, const Predictor& predictor) {
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < snapshot.motions.size(); ++i) {
        const RoundedMotion& motion = snapshot.motions[i];
        const RoundedMotion earlier = predictor.earlier(i);
        if (motion != earlier) {
            entries.push_back(
                {predictor.residuals(earlier, motion, false), predictor.residuals(earlier, motion, true)});
            continue;
        }
        if (entries.empty() || entries.back().stayed == 0) entries.emplace_back();
        ++entries.back().stayed;
    }
    return entries;
}

/// The orders that suit the bodies which plainly did not just fly.
Orders best_orders(const std::vector<Entry>& entries) {
    constexpr unsigned flight_bits = 16;
    std::array<std::array<std::size_t, 64>, 2> widths{};
    for (const Entry& entry : entries) {
        if (entry.stayed > 0 || bits_for(entry.flew, {}) <= flight_bits) continue;
        for (std::size_t i = 0; i < entry.moved.size(); ++i) ++widths[i / 2][std::bit_width(entry.moved[i])];
    }
    Orders orders{};
    for (std::size_t kind = 0; kind < orders.size(); ++kind) {
        const auto cost = [&](unsigned order) {
            std::size_t bits = 0;
            for (unsigned width = 0; width < max_number_bits; ++width)
                bits += widths[kind][width] * code_bits((std::uint64_t{3} << width) / 4, order);
            return bits;
        };
        while (orders[kind] < max_order && cost(orders[kind] + 1) < cost(orders[kind])) ++orders[kind];
    }
    return orders;
}

/// False, with nothing written, if the entry does not fit in `room` bits.
bool write_entry(const Entry& entry, Orders orders, std::size_t room, BitWriter& writer) {
    const auto begin = [&](Mark mark, unsigned bits) {
        if (writer.bit_count() + mark.count + bits > room) return false;
        writer.write(mark.bits, mark.count);
        return true;
    };
    if (entry.stayed > 0) {
        if (!begin(stayed, code_bits(entry.stayed - 1, 0))) return false;
        writer.write_code(entry.stayed - 1, 0);
        return true;
    }
    const unsigned moved_bits = bits_for(entry.moved, orders);
    const unsigned flew_bits = bits_for(entry.flew, {});
    const bool flown = flew_bits < moved_bits;
    if (!begin(flown ? flew : moved, std::min(flew_bits, moved_bits))) return false;
    for (std::size_t i = 0; i < entry.moved.size(); ++i)
        writer.write_code(flown ? entry.flew[i] : entry.moved[i], flown ? 0 : orders[i / 2]);
    return true;
}

enum class Fate : std::uint8_t { moving, flying, staying };

/// Fills `motions` with residuals. Reading and predicting are kept apart, so that each runs at its own full speed.
std::vector<Fate> read_residuals(std::string_view bits, Orders orders, std::vector<RoundedMotion>& motions) {
    std::vector<Fate> fates(motions.size(), Fate::staying);
    BitReader reader(bits);
    for (std::size_t index = 0; index < motions.size();) {
        reader.top_up();
        const std::uint64_t mark = reader.peek(stayed.count);
        if (mark == stayed.bits) {
            reader.read(stayed.count);
            index += reader.read_code(0) + 1;
            if (index > motions.size()) throw ProtocolError("a snapshot's part holds more bodies than it says");
            continue;
        }
        const unsigned flown = mark == flew.bits ? 1 : 0;
        reader.read(moved.count + flown);
        const unsigned unless_flown = flown - 1;
        RoundedMotion& residuals = motions[index];
        residuals[0] = unzigzag(reader.read_code(orders[0] & unless_flown));
        residuals[1] = unzigzag(reader.read_code(orders[0] & unless_flown));
        reader.top_up();
        residuals[2] = unzigzag(reader.read_code(orders[1] & unless_flown));
        residuals[3] = unzigzag(reader.read_code(orders[1] & unless_flown));
        fates[index++] = static_cast<Fate>(flown);
    }
    return fates;
}

}  // namespace

bool can_be_baseline(const RoundedSnapshot& baseline, const RoundedSnapshot& snapshot) {
    return baseline.sequence < snapshot.sequence && baseline.epoch == snapshot.epoch &&
           baseline.tick <= snapshot.tick && baseline.step == snapshot.step;
}

Messages encode_compact(const RoundedSnapshot& snapshot, const RoundedSnapshot* baseline,
                        std::span<const v1::RouteRun> routes) {
    const std::vector<Entry> entries = entries_of(snapshot, Predictor(snapshot, baseline));
    const Orders orders = best_orders(entries);

    v1::ServerMessage message;
    v1::SnapshotPart& part = *message.mutable_snapshot();
    part.set_sequence(snapshot.sequence);
    part.set_epoch(snapshot.epoch);
    part.set_structure_version(snapshot.structure->version);
    part.set_tick(snapshot.tick);
    part.set_body_count(static_cast<std::uint32_t>(snapshot.motions.size()));
    part.set_route_runs(static_cast<std::uint32_t>(routes.size()));
    v1::CompactBodies& run = *part.mutable_compact();
    run.set_position_order(orders[0]);
    run.set_velocity_order(orders[1]);
    if (snapshot.clock_speed != 1) run.set_clock_speed(snapshot.clock_speed);
    if (baseline != nullptr) {
        run.set_baseline_age(snapshot.sequence - baseline->sequence);
    } else {
        run.set_step(snapshot.step);
    }

    const std::size_t room = room_in_bits - (routes.empty() ? 0 : 8 * route_runs_bytes);
    Messages messages;
    BitWriter writer;
    for (auto entry = entries.begin(); entry != entries.end() || messages.empty();) {
        part.set_first(part.first() + run.count());
        std::uint32_t count = 0;
        for (; entry != entries.end() && write_entry(*entry, orders, room, writer); ++entry)
            count += std::max(entry->stayed, 1U);
        run.set_count(count);
        run.set_bits(writer.take());
        messages.push_back(message.SerializeAsString());
    }
    attach_routes(routes, message, messages);
    pad_to_one_size(messages);
    return messages;
}

[[gnu::flatten]] std::vector<RoundedMotion> decode_compact(const v1::CompactBodies& run, std::size_t first,
                                                           const RoundedSnapshot& snapshot,
                                                           const RoundedSnapshot* baseline) {
    const Orders orders{run.position_order(), run.velocity_order()};
    if (std::ranges::max(orders) > max_order) throw ProtocolError("a snapshot's codes are of too high an order");
    const Predictor predictor(snapshot, baseline);
    std::vector<RoundedMotion> motions(run.count());
    const std::vector<Fate> fates = read_residuals(run.bits(), orders, motions);

    bool in_range = true;
    for (std::size_t index = 0; index < motions.size(); ++index) {
        const RoundedMotion earlier = predictor.earlier(first + index);
        RoundedMotion& motion = motions[index];
        if (fates[index] == Fate::staying) {
            motion = earlier;
            continue;
        }
        for (std::size_t axis = 0; axis < 2; ++axis) {
            motion[2 + axis] += predictor.velocity(earlier, axis, fates[index] == Fate::flying);
            motion[axis] += predictor.position(earlier, axis, motion[2 + axis]);
        }
        for (const std::int64_t value : motion)
            in_range &= static_cast<std::uint64_t>(value + max_motion) <= 2 * max_motion;
    }
    if (!in_range) throw ProtocolError("a snapshot holds a number that is out of range");
    return motions;
}

}  // namespace tautline
