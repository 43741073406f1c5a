#pragma once

#include <optional>

#include "common/protocol/wire.hpp"
#include "common/security/datagram_seal.hpp"

namespace tautline::fuzz {

/// What an eavesdropper on TCP can do: pass for either end by UDP.
struct Keys {
    void overhear(const v1::ServerMessage& message) {
        const v1::Welcome& welcome = message.welcome();
        if (as_client || welcome.client_key().size() != datagram_key_bytes ||
            welcome.server_key().size() != datagram_key_bytes) {
            return;
        }
        as_client.emplace(SessionId{welcome.session_id()}, welcome.client_key(), welcome.server_key());
        as_server.emplace(SessionId{welcome.session_id()}, welcome.server_key(), welcome.client_key());
    }

    std::optional<DatagramSeal> as_client;
    std::optional<DatagramSeal> as_server;
};

}  // namespace tautline::fuzz
