#include "server/app/server.hpp"

#include <algorithm>
#include <stdexcept>
#include <thread>
#include <utility>

#include <spdlog/logger.h>

#include "server/app/tick_loop.hpp"

namespace tautline::app {
namespace {

double checked_snapshot_rate(double rate) {
    if (rate >= limits::min_snapshot_rate && rate <= limits::max_snapshot_rate) return rate;
    throw std::invalid_argument(fmt::format("the snapshot rate must be from {} to {} Hz, not {}",
                                            limits::min_snapshot_rate, limits::max_snapshot_rate, rate));
}

std::optional<TlsContext> tls_of(const ServerOptions& options) {
    if (options.tls_certificate.empty() && options.tls_key.empty()) return std::nullopt;
    return TlsContext::for_server(options.tls_certificate, options.tls_key);
}

}  // namespace

struct Server::Inside {
    Inside(scene::Scene scene, const ServerOptions& options)
        : log(options.log ? options.log : std::make_shared<spdlog::logger>("silent")),
          room(std::move(scene)),
          snapshot_rate(std::min(checked_snapshot_rate(options.snapshot_rate), room.tick_rate())),
          listener(
              {options.host, options.port, options.admission, tls_of(options)},
              net::Feed(room.snapshot(), snapshot_rate),
              [this](SessionId sender, const v1::Command& command) { return inbox.add(sender, command); }, log),
          ticks([this] { run_in_real_time(room, snapshot_rate, inbox, listener, *log); }) {}

    std::shared_ptr<spdlog::logger> log;
    room::Room room;
    double snapshot_rate;
    Inbox inbox;
    net::Listener listener;
    std::jthread ticks;  // Last, so that it ends before the listener that it calls.
};

Server::Server(scene::Scene scene, const ServerOptions& options)
    : inside_(std::make_unique<Inside>(std::move(scene), options)) {}

Server::~Server() { inside_->inbox.close(); }

std::uint16_t Server::port() const { return inside_->listener.port(); }
bool Server::loopback_only() const { return inside_->listener.loopback_only(); }
double Server::snapshot_rate() const { return inside_->snapshot_rate; }
std::size_t Server::client_count() const { return inside_->listener.client_count(); }

}  // namespace tautline::app
