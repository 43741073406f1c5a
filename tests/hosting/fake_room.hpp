#pragma once

#include <chrono>
#include <functional>
#include <iterator>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include "server/app/runner.hpp"
#include "server/scene/load.hpp"
#include "tests/room/commands.hpp"

namespace tautline::app {

/// Stores nothing: a Runner only asks it for its trouble.
struct FakeJournal final : Journal {
    [[nodiscard]] std::vector<v1::Record> load(const std::string& /*room*/, int /*checkpoints*/) const override {
        return {};
    }
    void append(const std::string& /*room*/, std::int64_t /*term*/, std::vector<v1::Record>& /*records*/,
                Done /*done*/) override {}
    void erase(const std::string& /*room*/, std::int64_t /*term*/, Done /*done*/) override {}
    [[nodiscard]] std::string trouble() const override { return failure; }

    std::string failure;
};

struct Sender {
    std::uint64_t id = 0;
    v1::Role role = v1::ROLE_PLAYER;
    const char* name = "";
    bool can_resume = false;
};

/// A Runner on a fake clock, and all that has come out of it.
struct FakeRoom {
    static constexpr const char* space =
        R"({"gravity": [0, 0], "bodies": [{"name": "ball", "position": [0, 0], "velocity": [1, 0]}]})";

    explicit FakeRoom(Runner::Opener opener = {})
        : runner("lab", opener ? std::move(opener) : [this] { return make_room(); }, services) {
        turn();
    }

    [[nodiscard]] room::Room make_room() {
        room::RoomOptions timed = services.room_options();
        timed.now = [this] {
            if (in_tick) std::exchange(in_tick, nullptr)();
            return now;
        };
        return room::Room(scene::load_text(space, "test"), {}, timed);
    }

    void send(const Sender& sender, const std::string& command) {
        room::Request request{SessionId{sender.id},
                              {PersonId{sender.id}, sender.role, sender.name},
                              room::from_text(command),
                              sender.can_resume};
        request.command.set_number(++sent);
        EXPECT_TRUE(runner.inbox().add(std::move(request), now));
    }

    void turn() { keep(runner.take_turn()); }

    void keep(Output output) {
        ++turns;
        if (output.starts_afresh) records.clear();
        std::ranges::move(output.records, std::back_inserter(records));
        std::ranges::move(output.answers, std::back_inserter(answers));
        std::ranges::move(output.answers_if_lost, std::back_inserter(answers_if_lost));
        if (output.update.snapshot) latest = output.update.snapshot;
        if (output.update.on_beat) ++beats;
    }

    /// Gives it every turn that it asks for in that time.
    void run_for(Duration duration) {
        const Time end = now + duration;
        while (!runner.is_finished() && runner.next_turn() <= end) {
            now = std::max(now, runner.next_turn());
            turn();
        }
        now = std::max(now, end);
    }

    /// The commands' numbers, which count from 1, in the order of their answers.
    [[nodiscard]] std::vector<std::uint64_t> answered() const {
        std::vector<std::uint64_t> numbers;
        numbers.reserve(answers.size());
        for (const room::Answer& answer : answers) numbers.push_back(answer.outcome.reply.number());
        return numbers;
    }

    /// Sends a command, and returns the refusal's message.
    std::string ask(const Sender& sender, const std::string& command) {
        send(sender, command);
        run_for({});
        return answers.back().outcome.reply.refusal().message();
    }

    Time now{std::chrono::hours(1)};
    Duration reading_cost{};        ///< The clock moves on by this whenever the runner reads it.
    std::function<void()> in_tick;  ///< Called once, as the next tick begins.

    ServerOptions options;
    std::ostringstream log_text;
    spdlog::logger log{"test", std::make_shared<spdlog::sinks::ostream_sink_mt>(log_text)};
    net::Metrics metrics;
    FakeJournal journal;
    Services services{options, log, metrics, &journal, [this] { return now += reading_cost; }};

    std::uint64_t sent = 0;
    int turns = 0;
    int beats = 0;
    std::vector<v1::Record> records;
    std::vector<room::Answer> answers;
    std::vector<room::Answer> answers_if_lost;
    std::shared_ptr<const Snapshot> latest;
    Runner runner;
};

}  // namespace tautline::app
