#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// What libFuzzer runs. Each target takes any bytes, and throws only for a fault in Tautline.
namespace tautline::fuzz {

/// How far an input got, by which a test knows that the seeds still reach the decoders.
struct Reach {
    std::size_t accepted = 0;  ///< Commands applied, whole snapshots, scenes loaded, or requests served.
    bool used_udp = false;
};

Reach run_server(std::string_view script);
Reach run_client(std::string_view script);
Reach run_scene(std::string_view text);
Reach run_web(std::string_view stream);

struct Seeds {
    std::vector<std::string> server;
    std::vector<std::string> client;
    std::vector<std::string> scene;
    std::vector<std::string> web;
};

/// The sessions' seeds are recorded from a real client and server, so they follow the protocol as it changes.
[[nodiscard]] Seeds make_seeds();

inline void require(bool holds, const char* rule) {
    if (!holds) throw std::logic_error(rule);
}

}  // namespace tautline::fuzz
