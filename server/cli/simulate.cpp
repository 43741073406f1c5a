#include "server/cli/simulate.hpp"

#include <unistd.h>

#include <iostream>
#include <optional>

#include <fmt/format.h>

#include "server/cli/event_backlog.hpp"
#include "server/cli/output.hpp"
#include "server/cli/progress.hpp"
#include "server/scene/event_facts.hpp"
#include "server/scene/load.hpp"

namespace tautline::cli {
namespace {

/// The ticks in which a budget ran out.
struct Inexact {
    std::uint64_t count = 0;
    std::uint64_t first = 0;
};

Inexact run(scene::Scene& scene, const SimulateOptions& options, EventBacklog& events) {
    using Clock = std::chrono::steady_clock;
    const std::unique_ptr<Report> report = make_report(options);
    std::optional<Progress> progress;
    if (isatty(STDERR_FILENO) != 0) progress.emplace(std::cerr, options.ticks, Clock::now());
    const bool results_share_terminal = progress && isatty(STDOUT_FILENO) != 0;
    Inexact inexact;

    print_result(report->write(scene, {}));
    for (std::uint64_t tick = 1; tick <= options.ticks; ++tick) {
        scene.world.step();
        if (scene.world.inexact() && inexact.count++ == 0) inexact.first = tick;
        events.add(scene.world.events(), scene);
        if (tick % options.every == 0 || tick == options.ticks) {
            if (results_share_terminal) progress->erase();
            print_result(report->write(scene, events.waiting()));
            events.clear_waiting();
        }
        if (progress) progress->update(tick, Clock::now());
    }
    flush_results();
    return inexact;
}

void warn_of_losses(const scene::Scene& scene, const EventBacklog& events) {
    if (const std::optional<physics::Event>& first = events.first_removal()) {
        const scene::NamedPart body = facts_of(*first, scene).subject.value();
        const std::string who = body.name.empty() ? fmt::format("body {}", body.id) : fmt::format("\"{}\"", body.name);
        const std::string others =
            events.removals() > 1 ? fmt::format(", and {} more later", events.removals() - 1) : "";
        print_message(fmt::format("warning: {} left the bounds or the supported range and was removed at {:.6g} s{}",
                                  who, first->time, others));
    }
    if (const std::optional<std::string> warning = events.warning()) print_message("warning: " + *warning);
}

}  // namespace

void simulate(const SimulateOptions& options) {
    scene::Scene scene = scene::load(options.scene);
    scene.world.set_threads(options.threads);
    scene.world.report_events(options.extras.events);
    EventBacklog events;
    const Inexact inexact = run(scene, options, events);
    warn_of_losses(scene, events);
    if (inexact.count > 0) {
        print_message(
            fmt::format("warning: {} of {} ticks ran out of their budget and are inexact, the first being tick {}; "
                        "bodies that are very fast or deep in each other cost the most",
                        inexact.count, options.ticks, inexact.first));
    }
}

}  // namespace tautline::cli
