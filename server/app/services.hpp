#pragma once

#include <functional>
#include <memory>
#include <string>

#include <spdlog/fwd.h>
#include <tautline/server_options.hpp>

#include "server/app/journal.hpp"
#include "server/net/metrics.hpp"
#include "server/room/outcome.hpp"
#include "server/room/room_options.hpp"

namespace tautline::app {

/// What all of a server's rooms use. Each outlives them.
struct Services {
    const ServerOptions& options;
    spdlog::logger& log;
    net::Metrics& metrics;
    Journal* journal;  ///< Null if rooms are not stored.
    std::function<Time()> now;
    std::shared_ptr<room::PartBudget> budget = std::make_shared<room::PartBudget>(options.max_total_parts);

    [[nodiscard]] room::RoomOptions room_options() const {
        return {.keeps_records = journal != nullptr,
                .recovers_later = true,
                .budget = budget,
                .now = now,
                .keeps_barrier = keeps_barriers()};
    }

    /// What a room that is not stored or copied begins with.
    [[nodiscard]] v1::RoomSettings default_settings() const {
        v1::RoomSettings settings;
        if (options.clock) settings.mutable_clock()->set_manual(options.clock == ClockKind::manual);
        return settings;
    }

    [[nodiscard]] bool is_in_group() const { return options.database.has_value(); }

    /// A group's barrier moves with its room. A lone server's ends with the run.
    [[nodiscard]] bool keeps_barriers() const { return is_in_group(); }

    [[nodiscard]] std::string storage_trouble() const { return journal != nullptr ? journal->trouble() : ""; }

    /// Throws room::Refusal unless a change could be stored now.
    void require_storage() const {
        if (const std::string trouble = storage_trouble(); !trouble.empty()) throw room::cannot_store(trouble);
    }
};

/// The refusal of a command for which memory ran out.
[[nodiscard]] inline room::Refusal out_of_memory() {
    return {v1::Refusal::OVER_LIMIT, "the server ran out of memory for that; close a room, or use fewer parts"};
}

}  // namespace tautline::app
