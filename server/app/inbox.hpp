#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include <tautline/v1/command.pb.h>

#include "common/framing.hpp"
#include "common/time.hpp"

namespace tautline::app {

/// Commands from all clients that may wait for one room's tick to end.
constexpr std::size_t max_waiting_commands = 65'536;

/// Commands on their way from the network's thread to a room's, in the order of arrival.
class Inbox {
public:
    struct Entry {
        SessionId sender{};
        v1::Command command;
    };

    /// False if it is full or closed.
    bool add(SessionId sender, const v1::Command& command);

    /// Takes all that is there, waiting until `deadline` if nothing is. No value once it is closed and emptied.
    [[nodiscard]] std::optional<std::vector<Entry>> take(Time deadline);

    void close();

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Entry> entries_;
    bool closed_ = false;
};

}  // namespace tautline::app
