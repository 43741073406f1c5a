#include "client/cli/push.hpp"

#include <charconv>

#include "client/cli/output.hpp"

namespace tautline::client_cli {
namespace {

/// A name wins, since billiard balls may well be named "1" to "15".
BodyRef name_or_id(const std::string& text, const Structure& structure) {
    std::uint64_t id = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, id);
    if (error != std::errc{} || stop != end || structure.find_body(text) != nullptr) return text;
    return BodyId{id};
}

}  // namespace

void push(Client& client, const std::string& body, Vec2 impulse) {
    const Receipt receipt = client.push(name_or_id(body, *client.latest().structure), impulse);
    print("{\"tick\": " + std::to_string(receipt.tick) + "}\n");
}

}  // namespace tautline::client_cli
