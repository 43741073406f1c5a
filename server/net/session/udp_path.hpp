#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <tautline/v1/session.pb.h>

namespace tautline::net {

/// Where a datagram came from. A session only compares these.
struct UdpAddress {
    std::size_t socket = 0;  ///< Which of the server's.
    std::string peer;        ///< The bytes of a socket address.
    std::string local;       ///< Those of the IP address that it was sent to, if the socket has several.

    bool operator==(const UdpAddress&) const = default;
};

/// Finds where a client really receives datagrams. A source address can be forged, so one counts only after it has
/// sent back a number that was sent to it.
class UdpPath {
public:
    [[nodiscard]] v1::ProbeAnswer answer(const v1::Probe& probe, const UdpAddress& from);

    /// The address that was proven last; null if none was.
    [[nodiscard]] const UdpAddress* proven() const { return proven_ ? &proven_->address : nullptr; }

private:
    struct Challenged {
        UdpAddress address;
        std::uint64_t challenge = 0;
    };

    std::optional<Challenged> proven_;
    std::optional<Challenged> candidate_;
};

}  // namespace tautline::net
