#include "client/cli/commands.hpp"

#include <charconv>
#include <vector>

#include "client/cli/output.hpp"

namespace tautline::client_cli {
namespace {

/// A name wins, since billiard balls may well be named "1" to "15". Only the server knows the names of this instant.
template <class Send>
Receipt by_name_or_id(const std::string& text, const Send& send) {
    try {
        return send(text);
    } catch (const Refused& refusal) {
        std::uint64_t id = 0;
        const char* end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data(), end, id);
        if (refusal.code() != ErrorCode::unknown_body || error != std::errc{} || stop != end) throw;
        return send(BodyId{id});
    }
}

void print_receipt(const Receipt& receipt, const std::string& more_members = "") {
    print("{\"tick\": " + std::to_string(receipt.tick) + more_members + "}\n");
}

template <class Id>
std::string list_member(const std::string& key, const std::vector<Id>& ids) {
    std::string list;
    for (const Id id : ids) list += (list.empty() ? "" : ", ") + std::to_string(number(id));
    return ", \"" + key + "\": [" + list + ']';
}

}  // namespace

void push(Client client, const std::string& body, Vec2 impulse) {
    print_receipt(by_name_or_id(body, [&](const BodyRef& target) { return client.push(target, impulse); }));
}

void place(Client client, const std::string& body, Vec2 position, Vec2 velocity) {
    print_receipt(by_name_or_id(body, [&](const BodyRef& target) { return client.place(target, position, velocity); }));
}

void add(Client client, const std::string& piece) {
    const Added added = client.add(piece);
    print_receipt(added, list_member("bodies", added.bodies) + list_member("strings", added.strings) +
                             list_member("walls", added.walls) + list_member("zones", added.zones));
}

void remove(Client client, const std::string& part) {
    print_receipt(by_name_or_id(part, [&](const BodyRef& target) { return client.remove(target); }));
}

void reset(Client client) { print_receipt(client.reset()); }

}  // namespace tautline::client_cli
