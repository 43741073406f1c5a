#include "client/cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace tautline::client_cli {

bool print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return true;
    if (errno == EPIPE || errno == EINTR) return false;
    throw OutputError("cannot write to standard output: " + std::generic_category().message(errno));
}

bool SnapshotPrinter::operator()(const Snapshot& snapshot) {
    line_.begin(snapshot.tick, snapshot.time);
    for (std::size_t i = 0; i < snapshot.bodies.size(); ++i) {
        const BodyState& body = snapshot.bodies[i];
        line_.add_body(body.id, snapshot.structure->bodies[i].name, body.position, body.velocity);
    }
    return print(line_.finish());
}

}  // namespace tautline::client_cli
