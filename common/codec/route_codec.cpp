#include "common/codec/route_codec.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <google/protobuf/io/coded_stream.h>

#include "common/codec/bit_stream.hpp"
#include "common/codec/padding.hpp"
#include "common/codec/rounded_snapshot.hpp"
#include "common/geometry/angle.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"

namespace tautline {
namespace {

constexpr double sixteenth = full_turn / 16;

constexpr std::size_t max_route_part_bytes = limits::max_datagram_bytes - datagram_header_bytes - padding_overhead;

// With their tags: a part's header in either format, the run's length and index, and the lengths of its seven lists.
constexpr std::size_t room_for_rows = max_route_part_bytes - (112 + route_runs_bytes + 3 + 6 + 7 * 3);

std::size_t varint_bytes(std::uint64_t value) { return google::protobuf::io::CodedOutputStream::VarintSize64(value); }

class RunWriter {
public:
    explicit RunWriter(v1::SnapshotFormat format) : is_exact_(format == v1::SNAPSHOT_FORMAT_EXACT) {}

    void add_wrap(StringId string, const Wrap& wrap) {
        const std::int64_t rounded = nearest_whole(wrap.angle / sixteenth);
        const std::size_t angle_bytes = is_exact_ ? sizeof(double) : varint_bytes(zigzag(rounded));
        const std::uint64_t step = begin_row(string, last_wrapped_, varint_bytes(number(wrap.body)) + 1 + angle_bytes);
        v1::RouteRun& run = runs_.back();
        run.add_strings(step);
        run.add_bodies(number(wrap.body));
        run.add_turns(wrap.turn == Turn::cw ? v1::TURN_CW : v1::TURN_CCW);
        is_exact_ ? run.add_angles(wrap.angle) : run.add_sixteenths(rounded);
    }

    void add_reel(StringId string, double length) {
        const std::uint64_t step = begin_row(string, last_reeled_, sizeof(double));
        runs_.back().add_reeled(step);
        runs_.back().add_lengths(length);
    }

    [[nodiscard]] std::vector<v1::RouteRun> take() { return std::move(runs_); }

private:
    /// Makes room for a string's id and `more` bytes. Returns the id less `last`, which is that of the table's last
    /// row.
    std::uint64_t begin_row(StringId string, std::uint64_t& last, std::size_t more) {
        if (runs_.empty() || bytes_ + varint_bytes(number(string) - last) + more > room_for_rows) {
            const auto index = static_cast<std::uint32_t>(runs_.size());
            runs_.emplace_back().set_index(index);
            bytes_ = last_wrapped_ = last_reeled_ = 0;
        }
        const std::uint64_t step = number(string) - std::exchange(last, number(string));
        bytes_ += varint_bytes(step) + more;
        return step;
    }

    bool is_exact_;
    std::vector<v1::RouteRun> runs_;
    std::size_t bytes_ = 0;
    std::uint64_t last_wrapped_ = 0;
    std::uint64_t last_reeled_ = 0;
};

std::size_t rows_of(const v1::RouteRun& run) {
    return static_cast<std::size_t>(run.strings_size()) + static_cast<std::size_t>(run.reeled_size());
}

bool has_whole_rows(const v1::RouteRun& run, bool is_exact) {
    const int wraps = run.strings_size();
    return rows_of(run) > 0 && run.bodies_size() == wraps && run.turns_size() == wraps &&
           (is_exact ? run.angles_size() : run.sixteenths_size()) == wraps &&
           (is_exact ? run.sixteenths_size() : run.angles_size()) == 0 && run.lengths_size() == run.reeled_size();
}

bool names_only_parts_of(const Structure& structure, const v1::RouteRun& run) {
    for (const auto* steps : {&run.strings(), &run.reeled()}) {
        std::uint64_t id = 0;
        for (const std::uint64_t step : *steps) {
            id += step;
            if (structure.find_string(StringId{id}) == nullptr) return false;
        }
    }
    return std::ranges::all_of(run.bodies(),
                               [&](std::uint64_t id) { return structure.find_body(BodyId{id}) != nullptr; });
}

}  // namespace

std::vector<v1::RouteRun> encode_routes(const Snapshot& snapshot, v1::SnapshotFormat format) {
    RunWriter writer(format);
    for (const StringRoute& route : snapshot.routes) {
        for (const Wrap& wrap : route.over) writer.add_wrap(route.id, wrap);
        if (snapshot.structure->find_string(route.id)->reel) writer.add_reel(route.id, route.length);
    }
    return writer.take();
}

void attach_routes(std::span<const v1::RouteRun> runs, v1::ServerMessage& last, Messages& parts) {
    if (runs.empty()) return;
    v1::SnapshotPart& part = last.has_state() ? *last.mutable_state() : *last.mutable_snapshot();
    *part.mutable_routes() = runs.back();
    if (last.ByteSizeLong() <= max_route_part_bytes) {
        parts.back() = last.SerializeAsString();
        runs = runs.first(runs.size() - 1);
    }

    // A client that knows nothing of routes takes these for empty runs of bodies.
    part.clear_first();
    if (part.has_compact()) {
        part.mutable_compact()->clear_count();
        part.mutable_compact()->clear_bits();
    } else {
        part.mutable_exact()->Clear();
    }
    Messages leading;
    for (const v1::RouteRun& run : runs) {
        *part.mutable_routes() = run;
        leading.push_back(last.SerializeAsString());
    }
    parts.insert(parts.begin(), std::make_move_iterator(leading.begin()), std::make_move_iterator(leading.end()));
}

void RouteDecoder::check(const v1::SnapshotPart& part, const Structure& structure) const {
    if (part.route_runs() != run_count_) throw ProtocolError("a snapshot's parts disagree on its routes");
    if (!part.has_routes()) return;
    const v1::RouteRun& run = part.routes();
    if (run.index() >= run_count_ || !has_whole_rows(run, part.has_exact()) || !names_only_parts_of(structure, run))
        throw ProtocolError("a snapshot's routes do not match the world's structure");
    if (!std::ranges::all_of(run.angles(), [](double angle) { return std::isfinite(angle); }) ||
        !std::ranges::all_of(run.lengths(), [](double length) { return std::isfinite(length) && length > 0; }))
        throw ProtocolError("a snapshot's routes hold a number that is out of range");
    if (rows_ + rows_of(run) > limits::max_route_rows) throw ProtocolError("a snapshot has too many wraps");
}

void RouteDecoder::add(const v1::SnapshotPart& checked) {
    if (checked.has_routes() && runs_.try_emplace(checked.routes().index(), checked.routes()).second)
        rows_ += rows_of(checked.routes());
}

std::vector<StringRoute> RouteDecoder::routes(const Structure& structure) const {
    std::map<StringId, StringRoute> by_id;
    const auto route_of = [&](std::uint64_t string) -> StringRoute& {
        const StringId id{string};
        return by_id.try_emplace(by_id.end(), id, StringRoute{id, structure.find_string(id)->length})->second;
    };
    for (const auto& [index, run] : runs_) {
        std::uint64_t string = 0;
        for (int row = 0; row < run.strings_size(); ++row) {
            const double angle =
                run.angles().empty() ? static_cast<double>(run.sixteenths(row)) * sixteenth : run.angles(row);
            string += run.strings(row);
            route_of(string).over.push_back(
                {BodyId{run.bodies(row)}, run.turns(row) == v1::TURN_CCW ? Turn::ccw : Turn::cw, angle});
        }
        string = 0;
        for (int row = 0; row < run.reeled_size(); ++row) {
            string += run.reeled(row);
            route_of(string).length = run.lengths(row);
        }
    }
    std::vector<StringRoute> joined;
    joined.reserve(by_id.size());
    for (auto& [id, route] : by_id) joined.push_back(std::move(route));
    return joined;
}

}  // namespace tautline
