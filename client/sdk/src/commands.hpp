#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <tautline/v1/session.pb.h>
#include <tautline/client.hpp>

#include "client/sdk/src/answers.hpp"
#include "client/sdk/src/replica.hpp"

namespace tautline {

/// A client's commands from when they are made until they are answered. It numbers them, keeps to the server's window,
/// repeats those that a broken connection lost, and settles each one's future exactly once. Bad replies throw
/// ProtocolError.
class Commands {
public:
    static constexpr std::size_t max_unanswered = 65'536;

    /// Sees a command once it is sure to be sent, and gives a ticket by which to know its reply.
    using Ticketer = std::function<std::uint64_t(const v1::Command&)>;

    explicit Commands(const v1::Welcome& welcome);

    [[nodiscard]] std::future<Receipt> push(const BodyRef& body, Vec2 impulse, const Ticketer& ticketer = {});
    [[nodiscard]] std::future<Receipt> grab(const BodyRef& body, Vec2 target, const Ticketer& ticketer);
    [[nodiscard]] std::future<Snapshot> get_state();

    /// The command's number is filled in.
    template <class Result = Receipt>
    [[nodiscard]] std::future<Result> send(v1::Command command, Result (*convert)(Answer&&) = receipt_of,
                                           const Ticketer& ticketer = {}) {
        const auto promise = std::make_shared<std::promise<Result>>();
        submit({std::move(command),
                [promise, convert](Answer&& answer) { promise->set_value(convert(std::move(answer))); },
                [promise](const std::exception_ptr& error) { promise->set_exception(error); }},
               ticketer);
        return promise->get_future();
    }

    [[nodiscard]] std::optional<std::string> take_outgoing();

    /// A copy of a command that has gone by TCP, to send by UDP, where a loss holds nothing else up.
    [[nodiscard]] std::optional<std::string> take_copy();
    [[nodiscard]] std::uint64_t next_copy() const;  ///< Its number, or 0 if there is none.

    /// Call at intervals. Commands that have gone unanswered since the call before are copied again.
    void repeat_copies();

    [[nodiscard]] bool awaits_replies() const { return !sent_.empty(); }

    /// Every command up to this number has had its reply.
    [[nodiscard]] std::uint64_t answered() const { return sent_.empty() ? last_number_ : sent_.begin()->first - 1; }

    /// The highest number that has had its reply.
    [[nodiscard]] std::uint64_t last_reply() const { return last_reply_; }

    /// On a new connection as the same player: sends again what the server has not got, and any grab that the
    /// change of connection ended.
    void resume(const v1::Welcome& welcome);

    /// On a new connection as a new player: fails what was sent and not answered, since it may have applied.
    void start_over(const v1::Welcome& welcome, const ConnectionError& error);

    [[nodiscard]] std::uint64_t ticket_of(std::uint64_t number) const;  ///< 0 if it has none, or has had its reply.

    void hear_state(const v1::SnapshotPart& part, const Replica& replica);
    void hear_attachment(const v1::Attachment& piece);
    void hear_reply(const v1::Reply& reply);

    /// Fails every command that is unanswered, and every later one.
    void end(const ConnectionError& error);

private:
    struct Pending {
        v1::Command command;
        std::function<void(Answer&&)> succeed;
        std::function<void(const std::exception_ptr&)> fail;
        std::optional<v1::Reply> step_reply;  ///< If `command` now only asks again for a step's state.
        std::uint64_t ticket = 0;
    };

    void submit(Pending pending, const Ticketer& ticketer);
    [[nodiscard]] std::string write(std::uint64_t number) const;
    void settle(Pending& pending, const v1::Reply& reply);

    std::size_t window_;
    std::size_t max_message_bytes_;
    std::uint64_t last_number_ = 0;
    std::uint64_t last_sent_ = 0;   ///< Below `last_number_` while commands are being sent again.
    std::uint64_t resumed_at_ = 0;  ///< Commands up to this one reached the server by an earlier connection.
    std::uint64_t last_reply_ = 0;
    std::uint64_t last_copied_ = 0;
    std::uint64_t overdue_ = 0;   ///< `last_sent_` at the last `repeat_copies`.
    std::deque<Pending> unsent_;  ///< Not numbered yet.
    std::map<std::uint64_t, Pending> sent_;
    std::optional<v1::Command> grab_;  ///< The latest, unless it was let go.
    std::optional<SnapshotDecoder> state_;
    std::optional<std::string> attachment_;
    std::optional<ConnectionError> ended_;
};

}  // namespace tautline
