#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/protocol/framing.hpp"

/// A fuzzer's input, read as the things that happen to one end of a session.
namespace tautline::fuzz {

constexpr std::chrono::milliseconds snapshot_interval{50};

enum class Happening : std::uint8_t {
    message,       ///< By TCP, behind its right length.
    stream_bytes,  ///< By TCP, as they are.
    datagram,      ///< Sealed with the session's key, so that it reaches the decoders.
    raw_datagram,
    wait,   ///< For a snapshot interval, and another for each byte.
    other,  ///< A server sees the client's address change, and a client sends a command.
};

struct Step {
    Happening what;
    std::string_view bytes;
};

/// Steps are parted by a marker rather than by lengths, so that a mutation to one leaves the others whole.
constexpr std::string_view step_marker = "\xFE\xED\xFA\xCE";

inline void append_step(std::string& script, Happening what, std::string_view bytes = {}) {
    script += static_cast<char>(what);
    script += bytes;
    script += step_marker;
}

inline std::string framed(std::string_view message) {
    std::string stream;
    append_frame(stream, message);
    return stream;
}

inline std::vector<Step> read_steps(std::string_view script) {
    constexpr int kinds = static_cast<int>(Happening::other) + 1;
    std::vector<Step> steps;
    while (!script.empty()) {
        const auto what = static_cast<Happening>(static_cast<unsigned char>(script.front()) % kinds);
        script.remove_prefix(1);
        const std::size_t end = script.find(step_marker);
        steps.push_back({what, script.substr(0, end)});
        script.remove_prefix(end == std::string_view::npos ? script.size() : end + step_marker.size());
    }
    return steps;
}

}  // namespace tautline::fuzz
