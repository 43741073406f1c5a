#include "client/cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "client/cli/room_text.hpp"

namespace tautline::client_cli {
namespace {

template <class Id>
std::string list_member(const std::string& key, const std::vector<Id>& ids) {
    std::string list;
    for (const Id id : ids) list += (list.empty() ? "" : ", ") + std::to_string(number(id));
    return ", \"" + key + "\": [" + list + ']';
}

}  // namespace

bool print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return true;
    if (errno == EPIPE || errno == EINTR) return false;
    throw OutputError("cannot write to standard output: " + std::generic_category().message(errno));
}

void print_receipt(const Receipt& receipt) { print("{\"tick\": " + std::to_string(receipt.tick) + "}\n"); }

void print_receipt(const Added& added) {
    print("{\"tick\": " + std::to_string(added.tick) + list_member("bodies", added.bodies) +
          list_member("strings", added.strings) + list_member("walls", added.walls) +
          list_member("zones", added.zones) + list_member("rods", added.rods) + list_member("springs", added.springs) +
          (added.labels.empty() ? "" : list_member("labels", added.labels)) + "}\n");
}

void print_receipt(const Undone& undone) {
    print("{\"tick\": " + std::to_string(undone.tick) + ", \"summary\": " + json_string(undone.summary) + "}\n");
}

bool SnapshotPrinter::operator()(const Snapshot& snapshot) {
    line_.begin(snapshot.tick, snapshot.time);
    for (std::size_t i = 0; i < snapshot.bodies.size(); ++i) {
        const BodyState& body = snapshot.bodies[i];
        line_.add_body(body.id, snapshot.structure->bodies[i].name, body.position, body.velocity);
    }
    if (with_routes_) line_.add_routes(snapshot.routes);
    return print(line_.finish());
}

}  // namespace tautline::client_cli
