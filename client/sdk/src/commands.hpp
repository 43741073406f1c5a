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
/// and settles each one's future exactly once. Bad replies throw ProtocolError.
class Commands {
public:
    static constexpr std::size_t max_unanswered = 65'536;

    explicit Commands(const v1::Welcome& welcome);

    [[nodiscard]] std::future<Receipt> push(const BodyRef& body, Vec2 impulse);
    [[nodiscard]] std::future<Snapshot> get_state();

    [[nodiscard]] std::optional<std::string> take_outgoing();

    void hear_state(const v1::SnapshotPart& part, const Replica& replica);
    void hear_reply(const v1::Reply& reply);

    /// Fails every command that is unanswered, and every later one.
    void end(const ConnectionError& error);

private:
    using Promise = std::variant<std::promise<Receipt>, std::promise<Snapshot>>;

    template <class Result>
    [[nodiscard]] std::future<Result> submit(v1::ClientMessage& message);

    std::size_t window_;
    std::size_t max_message_bytes_;
    std::uint64_t last_number_ = 0;
    std::map<std::uint64_t, Promise> unanswered_;
    std::deque<std::string> unsent_;  ///< The newest of the unanswered.
    std::optional<SnapshotDecoder> state_;
    std::optional<ConnectionError> ended_;
};

}  // namespace tautline
