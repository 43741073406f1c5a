#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <type_traits>
#include <utility>
#include <vector>

#include <asio/awaitable.hpp>
#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/redirect_error.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>
#include <asio/use_awaitable.hpp>

#include "common/time.hpp"

// All of a group's logic runs as coroutines on one thread, so it needs no locks.
//
// GCC 12 copies and destroys temporaries wrongly in an expression with co_await, so lambdas and aggregates that own
// anything are given a name first.
namespace tautline::group {

template <class Result = void>
using Task = asio::awaitable<Result>;

class Loop : public asio::io_context {
public:
    /// `on_failure` hears of the exception that ends a task.
    explicit Loop(std::function<void(const std::exception&)> on_failure)
        : asio::io_context(1), on_failure_(std::move(on_failure)) {}

    /// Destroys the tasks that have not ended. Call it once the loop has stopped.
    using asio::io_context::shutdown;

    void spawn(Task<> task) {
        asio::co_spawn(*this, std::move(task), [this](const std::exception_ptr& failure) {
            try {
                if (failure) std::rethrow_exception(failure);
            } catch (const std::exception& error) {
                on_failure_(error);
            }
        });
    }

    /// Begins each round that long after the last has ended, however it did.
    void repeat(Duration pause, std::function<Task<>()> round) { spawn(keep_repeating(pause, std::move(round))); }

    Task<> sleep(Duration duration) {
        asio::steady_timer timer(*this, duration);
        co_await timer.async_wait(asio::use_awaitable);
    }

private:
    Task<> keep_repeating(Duration pause, std::function<Task<>()> round) {
        for (;;) {
            try {
                co_await round();
            } catch (const std::exception& error) {
                on_failure_(error);
            }
            co_await sleep(pause);
        }
    }

    std::function<void(const std::exception&)> on_failure_;
};

/// A value that any thread may give, and one task awaits. Copies share it.
template <class Value>
class Later {
public:
    explicit Later(Loop& loop) : state_(std::make_shared<State>(loop)) {}

    void set(Value value) const {
        asio::post(state_->timer.get_executor(), [state = state_, given = std::move(value)]() mutable {
            state->value = std::move(given);
            state->timer.cancel();
        });
    }

    /// Takes it, unless the deadline comes first.
    [[nodiscard]] Task<std::optional<Value>> wait(Time deadline = Time::max()) const {
        if (!state_->value) {
            std::error_code cancelled;
            state_->timer.expires_at(deadline);
            co_await state_->timer.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
        }
        co_return std::exchange(state_->value, std::nullopt);
    }

private:
    struct State {
        explicit State(Loop& loop) : timer(loop) {}

        asio::steady_timer timer;
        std::optional<Value> value;
    };

    std::shared_ptr<State> state_;
};

/// Has `run` call the work on another thread, and gives its result or its exception.
template <class Result, class Run, class Work>
Task<Result> on_other_thread(Loop& loop, const Run& run, const Work& work) {
    std::optional<std::conditional_t<std::is_void_v<Result>, bool, Result>> result;
    const Later<std::exception_ptr> failure(loop);
    run([&result, &work, failure](auto&... arguments) {
        try {
            if constexpr (std::is_void_v<Result>) {
                work(arguments...);
            } else {
                result = work(arguments...);
            }
            failure.set(nullptr);
        } catch (...) {
            failure.set(std::current_exception());
        }
    });
    const std::optional<std::exception_ptr> ending = co_await failure.wait();
    if (*ending) std::rethrow_exception(*ending);
    if constexpr (!std::is_void_v<Result>) co_return std::move(*result);
}

/// Does one piece of work for all who have asked, and one at a time, so that a crowd costs no more than a few. Each
/// gets the answer of a run that began after it asked.
template <class Question, class Answer>
class Batcher {
public:
    using Work = std::function<Task<Answer>(const std::set<Question>&)>;

    Batcher(Loop& loop, Work work) : loop_(loop), work_(std::move(work)) {}

    /// Null if the work failed, or the deadline came first.
    Task<std::shared_ptr<const Answer>> ask(Question question, Time deadline) {
        const Later<std::shared_ptr<const Answer>> later(loop_);
        questions_.insert(std::move(question));
        waiting_.push_back(later);
        if (!std::exchange(is_running_, true)) loop_.spawn(run());
        const auto answer = co_await later.wait(deadline);
        co_return answer.value_or(nullptr);
    }

private:
    Task<> run() {
        while (!waiting_.empty()) {
            const std::set<Question> questions = std::exchange(questions_, {});
            const auto waiting = std::exchange(waiting_, {});
            std::shared_ptr<const Answer> answer;
            try {
                Answer found = co_await work_(questions);
                answer = std::make_shared<const Answer>(std::move(found));
            } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): those who wait get null.
            }
            for (const auto& later : waiting) later.set(answer);
        }
        is_running_ = false;
    }

    Loop& loop_;
    Work work_;
    std::set<Question> questions_;
    std::vector<Later<std::shared_ptr<const Answer>>> waiting_;
    bool is_running_ = false;
};

}  // namespace tautline::group
