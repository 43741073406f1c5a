#include "server/net/web/web_port.hpp"

#include <array>
#include <cassert>
#include <stdexcept>
#include <utility>

#include <asio/write.hpp>
#include <tautline/printable.hpp>

#include "server/net/sockets/listen_error.hpp"

namespace tautline::net {
namespace {

using asio::ip::tcp;

BoundSockets bind_web(asio::io_context& io, const ServerOptions& options) {
    try {
        return bind_sockets(io, options.host, options.web->port, PortUse::web);
    } catch (const ListenError&) {
        if (!options.web->any_port_will_do) throw;
        return bind_sockets(io, options.host, 0, PortUse::web);
    }
}

}  // namespace

/// One request and its response.
class WebPort::Exchange : public std::enable_shared_from_this<Exchange> {
public:
    Exchange(WebPort& port, tcp::socket socket, std::string network)
        : port_(port), socket_(std::move(socket)), timer_(socket_.get_executor()), network_(std::move(network)) {}

    void start() {
        end_after(request_limit);
        read();
    }

    void end() {
        if (std::exchange(ended_, true)) return;
        if (tls_ && outgoing_.empty()) close_tls_now(socket_, *tls_);
        std::error_code ignored;
        socket_.close(ignored);
        timer_.cancel();
        assert(port_.exchanges_by_network_.at(network_) > 0);
        if (--port_.exchanges_by_network_.at(network_) == 0) port_.exchanges_by_network_.erase(network_);
        port_.exchanges_.erase(shared_from_this());
    }

private:
    void end_after(Duration limit) {
        timer_.expires_after(limit);
        timer_.async_wait([self = shared_from_this()](std::error_code error) {
            if (!error) self->end();
        });
    }

    void read() {
        socket_.async_read_some(asio::buffer(incoming_),
                                [this, self = shared_from_this()](std::error_code error, std::size_t size) {
                                    if (error || ended_) return end();
                                    answered_ ? read() : take_in({incoming_.data(), size});
                                });
    }

    void take_in(std::string_view bytes) {
        assert(!answered_ && !ended_);
        if (!std::exchange(heard_, true) && port_.tls_ && starts_as_tls(bytes)) tls_ = TlsChannel::accept(*port_.tls_);
        try {
            reader_.feed(tls_ ? tls_->decrypt(bytes) : std::string(bytes));
        } catch (const TlsError&) {
            return end();  // Such as a browser that does not trust the certificate, and says so itself.
        }
        const HttpRequest* request = reader_.request();
        if (request == nullptr && !reader_.refusal()) return tls_ && tls_->closed_by_peer() ? end() : write("");

        const HttpResponse response =
            request != nullptr ? port_.site_.answer(*request, port_.tls_ && !tls_) : *reader_.refusal();
        if (response.status == http_status::switching_protocols) {
            Line line{std::move(socket_), std::exchange(tls_, std::nullopt)};
            line.web_socket = std::make_unique<WebSocket>(response.bytes());
            port_.hand_over_(std::move(line));
            return end();
        }
        if (request != nullptr && response.status == http_status::forbidden) {
            port_.refused_pages_.report(page_origin(*request), *port_.log_, Clock::now());
        }
        answered_ = true;
        end_after(response_limit);
        const bool with_body = request == nullptr || request->method != "HEAD";
        if (with_body) unsent_ = response.rest;
        write(response.bytes(with_body));
    }

    void write_more_of_file() {
        std::string piece = unsent_.take_piece();
        if (piece.empty()) return end();  // The browser can tell from the length that it was promised.
        end_after(response_limit);
        write(std::move(piece));
    }

    /// Sends that with whatever TLS has to say, and then reads on.
    void write(std::string plain) {
        assert(outgoing_.empty());  // Reads and writes take turns.
        outgoing_ = tls_ ? tls_->encrypt(plain) : std::move(plain);
        if (tls_ && answered_ && unsent_.size == 0) outgoing_ += tls_->close();
        if (outgoing_.empty()) return read();
        asio::async_write(socket_, asio::buffer(outgoing_),
                          [this, self = shared_from_this()](std::error_code error, std::size_t) {
                              if (error || ended_) return end();
                              outgoing_ = {};
                              if (unsent_.size > 0) return write_more_of_file();
                              if (answered_) {
                                  socket_.shutdown(asio::socket_base::shutdown_send, error);
                                  end_after(linger_limit);
                              }
                              read();
                          });
    }

    WebPort& port_;
    tcp::socket socket_;
    asio::steady_timer timer_;
    std::string network_;
    std::optional<TlsChannel> tls_;
    RequestReader reader_;
    std::array<char, 4096> incoming_{};
    std::string outgoing_;
    FileSpan unsent_;
    bool heard_ = false;
    bool answered_ = false;
    bool ended_ = false;
};

WebPort::WebPort(asio::io_context& io, const ServerOptions& options, std::optional<TlsContext> tls, Lobby& lobby,
                 std::function<void(Line)> hand_over)
    : sockets_(bind_web(io, options)),
      site_(*options.web, sockets_.loopback_only, lobby),
      admission_(lobby.admission()),
      log_(options.log),
      tls_(std::move(tls)),
      hand_over_(std::move(hand_over)) {
    for (const std::filesystem::path& secret : {options.data, std::filesystem::path(options.tls_key)}) {
        if (!site_.exposes(secret)) continue;
        throw std::invalid_argument("anyone could fetch \"" + printable(secret.string()) +
                                    "\" from the web's folder; move it out of that, or start its name with a dot");
    }
}

void WebPort::start() {
    for (tcp::acceptor& acceptor : sockets_.acceptors) {
        keep_accepting(acceptor, *log_, [this](tcp::socket socket) { admit(std::move(socket)); });
    }
}

void WebPort::admit(tcp::socket socket) {
    std::error_code gone;
    const Origin origin = origin_of(socket.remote_endpoint(gone).address());
    if (gone || exchanges_.size() >= connections_per_page * admission_.max_handshakes) return;
    std::size_t& from_there = exchanges_by_network_[origin.network];
    if (!origin.is_loopback && from_there >= connections_per_page * admission_.max_handshakes_per_address) return;
    ++from_there;
    (*exchanges_.insert(std::make_shared<Exchange>(*this, std::move(socket), origin.network)).first)->start();
}

void WebPort::close() {
    for (tcp::acceptor& acceptor : sockets_.acceptors) acceptor.close();
    for (const std::shared_ptr<Exchange>& exchange : std::set(exchanges_)) exchange->end();
}

}  // namespace tautline::net
