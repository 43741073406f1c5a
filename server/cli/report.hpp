#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "server/cli/event_backlog.hpp"
#include "server/scene/scene.hpp"

namespace tautline::cli {

/// What is printed besides the bodies.
struct Extras {
    bool events = false;  ///< Removals are printed even without it.
    bool tensions = false;
    bool energy = false;
    bool momentum = false;
};

/// What `simulate` and `replay` share.
struct PrintOptions {
    enum class Format : std::uint8_t { jsonl, csv };

    std::uint64_t every = 1;
    int threads = 1;
    Format format = Format::jsonl;
    Extras extras;
};

/// Turns a scene at one tick into text.
class Report {
public:
    virtual ~Report() = default;

    /// `events` are those since the previous call. The text is valid until the next.
    [[nodiscard]] virtual std::string_view write(const scene::Scene& scene, const NotedEvents& events) = 0;
};

/// One line of JSON a tick.
[[nodiscard]] std::unique_ptr<Report> make_json_report(Extras extras);

/// One table, with a row for each body, reading and event. The first text starts with the header.
[[nodiscard]] std::unique_ptr<Report> make_csv_report(Extras extras);

[[nodiscard]] inline std::unique_ptr<Report> make_report(const PrintOptions& options) {
    return options.format == PrintOptions::Format::csv ? make_csv_report(options.extras)
                                                       : make_json_report(options.extras);
}

}  // namespace tautline::cli
