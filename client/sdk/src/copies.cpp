#include <tautline/copies.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "client/sdk/src/client_inside.hpp"
#include "client/sdk/src/requests.hpp"
#include "common/protocol/protocol_error.hpp"
#include "common/protocol/rows.hpp"
#include "common/protocol/wire.hpp"

namespace tautline {
namespace {

/// So that the server refuses one that is too large, and is not given another.
std::uint32_t saturated(std::size_t number) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(number, std::numeric_limits<std::uint32_t>::max()));
}

CopyColumns columns_of(Answer&& answer) {
    v1::CopyColumns all;
    if (!parse(attachment_of(std::move(answer)), all)) throw ProtocolError("the copies' columns cannot be decoded");
    const auto names = [](const v1::Columns& some) { return std::vector(some.names().begin(), some.names().end()); };
    return {names(all.inputs()), names(all.outputs()), names(all.starts())};
}

}  // namespace

Copies::Copies(Client& client, std::size_t count, const CopyColumns& columns)
    : client_(client.inside_), id_(++client.inside_->last_copies_id), count_(count) {
    v1::Command command;
    v1::MakeCopies& make = *command.mutable_make_copies();
    make.set_id(id_);
    make.set_count(saturated(count));
    for (const std::string& name : columns.inputs) make.add_inputs(request::text(name));
    for (const std::string& name : columns.outputs) make.add_outputs(request::text(name));
    for (const std::string& name : columns.starts) make.add_starts(request::text(name));
    columns_ = client.inside_->ask(std::move(command), columns_of);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only for lack of memory.
Copies::~Copies() {
    const std::shared_ptr<Client::Inside> inside = client_.lock();
    if (!inside) return;
    v1::Command command;
    command.mutable_drop_copies()->set_id(id_);
    std::ignore = inside->send([&](Commands& commands) { return commands.send(std::move(command)); });
}

std::shared_ptr<Client::Inside> Copies::client() const {
    if (std::shared_ptr<Client::Inside> inside = client_.lock()) return inside;
    throw ConnectionError(ErrorCode::closed, "the client that made these copies was closed");
}

std::size_t Copies::output(std::string_view name) const {
    const auto found = std::ranges::find(columns_.outputs, name);
    if (found != columns_.outputs.end()) return static_cast<std::size_t>(found - columns_.outputs.begin());
    throw std::out_of_range("no output is named \"" + std::string(name) + "\"; a vector's names end in .x and .y");
}

std::span<const double> Copies::reset_all(std::span<const double> starts) {
    std::vector<std::uint32_t> all(count_);
    std::iota(all.begin(), all.end(), 0U);
    return reset(all, starts);
}

std::span<const double> Copies::step(std::uint64_t ticks, std::span<const double> inputs,
                                     std::span<const std::uint32_t> reset, std::span<const double> starts) {
    v1::Command command;
    v1::StepCopies& step = *command.mutable_step_copies();
    step.set_id(id_);
    step.set_ticks(ticks);
    step.set_inputs(pack_rows(inputs));
    step.mutable_reset()->Add(reset.begin(), reset.end());
    step.set_starts(pack_rows(starts));
    const std::string rows = client()->ask(std::move(command), attachment_of);
    if (rows.size() != count_ * columns_.outputs.size() * sizeof(double))
        throw ConnectionError(ErrorCode::protocol_error, "the server's answer does not have a row for each copy");
    unpack_rows(rows, outputs_);
    return outputs_;
}

Snapshot Copies::ask_to_show(std::optional<std::size_t> copy, bool follow) {
    v1::Command command;
    v1::ShowCopy& show = *command.mutable_show_copy();
    show.set_id(id_);
    if (copy) show.set_copy(saturated(*copy));
    show.set_follow(follow);
    return client()->ask(std::move(command), state_of);
}

void Copies::watch(std::optional<std::size_t> copy) { ask_to_show(copy, true); }

Snapshot Copies::show(std::size_t copy) { return ask_to_show(copy, false); }

}  // namespace tautline
