#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

// Reads a run of datagrams in one system call, where the system has kept it together. Asio has no call for this.
namespace tautline {

/// Call once on the socket, which must not block. A system that cannot do it goes on giving single datagrams.
void ask_for_bursts(int socket);

/// Gives `take` each datagram of the next burst. Returns how many there were, or 0 if none was waiting.
std::size_t read_burst(int socket, const std::function<void(std::string_view)>& take);

}  // namespace tautline
