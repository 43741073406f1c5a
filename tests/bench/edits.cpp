// Prints what one edit costs in a world and in one ten times as large, and what a long rope costs to add and remove.

#include <algorithm>
#include <cstdio>
#include <functional>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <tautline/testing/test_server.hpp>

#include "common/protocol/wire.hpp"
#include "common/time.hpp"
#include "server/room/room.hpp"
#include "server/scene/load.hpp"

namespace tautline::bench {
namespace {

constexpr int small_world = 10'000;  // Bodies.
constexpr int large_world = 10 * small_world;
constexpr double never = std::numeric_limits<double>::infinity();
constexpr int runs = 16;
constexpr int edits_in_a_run = 300;
static_assert(runs * edits_in_a_run <= small_world / 2, "each edit has a pendulum of its own");

/// Named pendulums that hang still, each a fixed `pegN` and a `bobN` on a `cordN`, and a wall for every hundred.
std::string pendulums(int bodies) {
    testing::Scene scene;
    for (int i = 0; i < bodies / 2; ++i) {
        const std::div_t cell = std::div(i, 300);
        const Vec2 top{3.0 * cell.rem, 3.0 * cell.quot};
        const std::string number = std::to_string(i);
        scene.body("peg" + number, {.position = top, .radius = 0.1, .fixed = true});
        scene.body("bob" + number, {.position = top - Vec2{0, 1}, .radius = 0.2});
        scene.string("cord" + number, "peg" + number, "bob" + number);
        if (i % 100 == 0) scene.wall("", top + Vec2{1, 0}, top + Vec2{2, 0});
    }
    return scene.text();
}

/// Makes the edit for the pendulum with that number.
struct Edit {
    const char* title;
    Batch (*make)(const std::string& number);
};

const std::vector<Edit> edits{
    {"add a body",
     [](const std::string& n) { return Batch().add(fmt::format(R"({{"bodies": [{{"position": [{}, -9]}}]}})", n)); }},
    {"add a string",
     [](const std::string& n) {
         return Batch().add(fmt::format(R"({{"strings": [{{"a": "peg{0}", "b": "bob{0}"}}]}})", n));
     }},
    {"add a wall",
     [](const std::string& n) {
         return Batch().add(fmt::format(R"({{"walls": [{{"a": [{0}, -5], "b": [{0}, -6]}}]}})", n));
     }},
    {"set a mass", [](const std::string& n) { return Batch().set("bob" + n, R"({"mass": 2})"); }},
    {"set a force", [](const std::string& n) { return Batch().set_force("bob" + n, {1, 0}); }},
    {"move a fixed body", [](const std::string& n) { return Batch().place("peg" + n, {std::stod(n), -20}); }},
    {"cut a string", [](const std::string& n) { return Batch().cut("cord" + n); }},
    {"remove a body", [](const std::string& n) { return Batch().remove("bob" + n); }},
    {"a batch: set, push, remove",
     [](const std::string& n) {
         return Batch().set("bob" + n, R"({"mass": 2})").push("bob" + n, {1, 0}).remove("peg" + n);
     }},
};

double seconds_of(const std::function<void()>& work) {
    const Time start = Clock::now();
    work();
    return to_seconds(Clock::now() - start);
}

using Apply = std::function<void(const Batch&)>;

/// The mean time (s) of an edit in that run. Each is for another pendulum, from all over the world.
double time_run(int run, const Edit& edit, int bodies, const Apply& apply) {
    constexpr int stride = 7919;  // A prime, so that no pendulum comes twice.
    std::vector<Batch> batches;
    batches.reserve(edits_in_a_run);
    for (int i = run * edits_in_a_run; i < (run + 1) * edits_in_a_run; ++i) {
        batches.push_back(edit.make(std::to_string(i * stride % (bodies / 2))));
    }
    return seconds_of([&] { std::ranges::for_each(batches, apply); }) / edits_in_a_run;
}

void apply_in(room::Room& room, const Batch& batch) {
    v1::Command command;
    if (!parse(batch.bytes(), *command.mutable_batch())) throw std::runtime_error("a batch cannot be read");
    const v1::Reply reply = room.apply(command).reply;
    if (reply.has_refusal()) throw std::runtime_error(reply.refusal().message());
}

constexpr int ticks_to_sleep = 40;

room::Room sleeping_room(const std::string& text) {
    room::Room room(scene::load_text(text, "bench"), {}, {.keeps_records = true});
    for (int tick = 0; tick < ticks_to_sleep; ++tick) room.step();
    std::ignore = room.snapshot();
    std::ignore = room.take_records();
    return room;
}

Apply in_a_room(int bodies) {
    return [room = std::make_shared<room::Room>(sleeping_room(pendulums(bodies)))](const Batch& batch) {
        apply_in(*room, batch);
        std::ignore = room->take_records();
    };
}

/// With one regular snapshot in ten seconds, since sending the world costs what it does with or without edits.
Apply through_a_server(int bodies) {
    const auto server = std::make_shared<testing::TestServer>(
        pendulums(bodies), ServerOptions{.snapshot_rate = 0.1, .clock = ClockKind::manual});
    const auto host = std::make_shared<Client>(server->join(Transport::tcp));
    host->step(ticks_to_sleep);
    return [server, host](const Batch& batch) { host->apply(batch); };
}

/// The two sizes take turns, so that a slow spell of the machine falls on both, and each counts its best run.
void compare_sizes(const char* where, Apply (*open)(int bodies)) {
    fmt::print("\n| One edit, {} | {} bodies, µs | {} bodies, µs | Growth |\n|---|---|---|---|\n", where, small_world,
               large_world);
    for (const Edit& edit : edits) {
        const Apply in_small = open(small_world);
        const Apply in_large = open(large_world);
        double small = never;
        double large = never;
        for (int run = 0; run < runs; ++run) {
            small = std::min(small, time_run(run, edit, small_world, in_small));
            large = std::min(large, time_run(run, edit, large_world, in_large));
        }
        fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} |\n", edit.title, small * 1e6, large * 1e6, large / small);
        static_cast<void>(std::fflush(stdout));
    }
}

/// Makes the edits in turn, a few times over. The snapshot after each does the work that it put off, and brings the
/// structure up to date.
void time_with_snapshots(room::Room& room, const std::vector<std::pair<const char*, Batch>>& jobs) {
    std::vector<std::pair<double, double>> best(jobs.size(), {never, never});
    for (int run = 0; run < runs; ++run) {
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            best[i].first = std::min(best[i].first, seconds_of([&] { apply_in(room, jobs[i].second); }));
            best[i].second = std::min(best[i].second, seconds_of([&] { std::ignore = room.snapshot(); }));
        }
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        fmt::print("| {} | {:.2f} | {:.2f} |\n", jobs[i].first, best[i].first * 1e3, best[i].second * 1e3);
    }
}

void time_large_jobs() {
    fmt::print("\n| Among {} bodies | The edit, ms | The next snapshot, ms |\n|---|---|---|\n", large_world);
    room::Room room = sleeping_room(pendulums(large_world));
    const Batch rope = Batch().add(R"({"ropes": [{"name": "rope", "a": [0, -9], "b": [900, -9], "beads": 10000}]})");
    time_with_snapshots(room, {{"no edit", Batch()}});
    time_with_snapshots(room, {{"set a force", Batch().set_force("bob0", {1, 0})}});
    time_with_snapshots(room, {{"add a rope of 10,000 beads", rope}, {"remove it", Batch().remove("rope")}});
}

}  // namespace
}  // namespace tautline::bench

int main() try {
    namespace bench = tautline::bench;
    bench::compare_sizes("in the room", bench::in_a_room);
    bench::compare_sizes("as a round trip", bench::through_a_server);
    bench::time_large_jobs();
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
