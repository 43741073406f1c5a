#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include <tautline/v1/session.pb.h>
#include <tautline/client.hpp>

#include "client/sdk/src/replica.hpp"

namespace tautline {

/// A client's commands from when they are made until they are answered. It numbers them, keeps to the server's window,
/// repeats those that a broken connection lost, and settles each one's future exactly once. Bad replies throw
/// ProtocolError.
class Commands {
public:
    static constexpr std::size_t max_unanswered = 65'536;

    explicit Commands(const v1::Welcome& welcome);

    [[nodiscard]] std::future<Receipt> push(const BodyRef& body, Vec2 impulse);
    [[nodiscard]] std::future<Snapshot> get_state();

    /// For any command whose whole answer is its reply. Its number is filled in.
    [[nodiscard]] std::future<v1::Reply> send(v1::Command command);

    [[nodiscard]] std::optional<std::string> take_outgoing();

    /// A copy of a command that has gone by TCP, to send by UDP, where a loss holds nothing else up.
    [[nodiscard]] std::optional<std::string> take_copy();

    /// Call at intervals. Commands that have gone unanswered since the call before are copied again.
    void repeat_copies();

    [[nodiscard]] bool awaits_replies() const { return !sent_.empty(); }

    /// Every command up to this number has had its reply.
    [[nodiscard]] std::uint64_t answered() const { return sent_.empty() ? last_number_ : sent_.begin()->first - 1; }

    /// On a new connection as the same player: sends again what the server has not got.
    void resume(const v1::Welcome& welcome);

    /// On a new connection as a new player: fails what was sent and not answered, since it may have applied.
    void start_over(const v1::Welcome& welcome, const ConnectionError& error);

    void hear_state(const v1::SnapshotPart& part, const Replica& replica);
    void hear_reply(const v1::Reply& reply);

    /// Fails every command that is unanswered, and every later one.
    void end(const ConnectionError& error);

private:
    using Promise = std::variant<std::promise<Receipt>, std::promise<Snapshot>, std::promise<v1::Reply>>;

    struct Pending {
        v1::Command command;
        Promise promise;
    };

    [[nodiscard]] std::string write(std::uint64_t number) const;
    void settle(Pending& pending, const v1::Reply& reply);

    template <class Result>
    [[nodiscard]] std::future<Result> submit(v1::ClientMessage& message);

    std::size_t window_;
    std::size_t max_message_bytes_;
    std::uint64_t last_number_ = 0;
    std::uint64_t last_sent_ = 0;   ///< Below `last_number_` while commands are being sent again.
    std::uint64_t resumed_at_ = 0;  ///< Commands up to this one reached the server by an earlier connection.
    std::uint64_t last_copied_ = 0;
    std::uint64_t overdue_ = 0;   ///< `last_sent_` at the last `repeat_copies`.
    std::deque<Pending> unsent_;  ///< Not numbered yet.
    std::map<std::uint64_t, Pending> sent_;
    std::optional<SnapshotDecoder> state_;
    std::optional<ConnectionError> ended_;
};

}  // namespace tautline
