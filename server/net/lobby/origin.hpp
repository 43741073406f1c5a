#pragma once

#include <string>

namespace tautline::net {

/// Where a connection comes from, as the limits count it.
struct Origin {
    std::string network;  ///< An IPv4 address, or the first half of an IPv6 one, since a host picks the second freely.
    bool is_loopback = false;
};

}  // namespace tautline::net
