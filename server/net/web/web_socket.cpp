#include "server/net/web/web_socket.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <new>
#include <utility>

#include <wslay/wslay.h>

#include "common/protocol/protocol_error.hpp"

namespace tautline::net {
namespace {

WebSocket& owner(void* user_data) { return *static_cast<WebSocket*>(user_data); }

}  // namespace

WebSocket::WebSocket(std::string response) : written_(std::move(response)) {
    wslay_event_callbacks callbacks{};
    callbacks.recv_callback = [](wslay_event_context* context, std::uint8_t* out, std::size_t room, int, void* self) {
        std::string_view& unread = owner(self).unread_;
        const std::size_t size = std::min(room, unread.size());
        if (size == 0) {
            wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
            return ssize_t{-1};
        }
        std::memcpy(out, unread.data(), size);
        unread.remove_prefix(size);
        return static_cast<ssize_t>(size);
    };
    callbacks.send_callback = [](wslay_event_context*, const std::uint8_t* bytes, std::size_t size, int, void* self) {
        owner(self).written_.append(reinterpret_cast<const char*>(bytes), size);
        return static_cast<ssize_t>(size);
    };
    callbacks.on_frame_recv_start_callback = [](wslay_event_context*, const wslay_event_on_frame_recv_start_arg* frame,
                                                void* self) {
        owner(self).begin_frame(frame->opcode, frame->payload_length);
    };
    callbacks.on_frame_recv_chunk_callback = [](wslay_event_context*, const wslay_event_on_frame_recv_chunk_arg* chunk,
                                                void* self) {
        if (owner(self).keeps_frame_)
            owner(self).arriving_.append(reinterpret_cast<const char*>(chunk->data), chunk->data_length);
    };
    callbacks.on_msg_recv_callback = [](wslay_event_context*, const wslay_event_on_msg_recv_arg* message, void* self) {
        WebSocket& socket = owner(self);
        if (message->opcode == WSLAY_BINARY_FRAME && !socket.fault_)
            socket.messages_.push_back(std::exchange(socket.arriving_, {}));
    };
    if (wslay_event_context_server_init(&context_, &callbacks, this) != 0) throw std::bad_alloc();
    // Wslay's own limit would close at once, before the client could be told why.
    wslay_event_config_set_no_buffering(context_, 1);
}

WebSocket::~WebSocket() { wslay_event_context_free(context_); }

void WebSocket::begin_frame(std::uint8_t opcode, std::uint64_t bytes) {
    keeps_frame_ = false;
    if (fault_ || wslay_is_ctrl_frame(opcode)) return;
    if (opcode == WSLAY_TEXT_FRAME) {
        fault_ = std::make_exception_ptr(WebSocketError("a WebSocket's messages must be binary"));
    } else if (bytes > max_message_bytes_ || arriving_.size() + bytes > max_message_bytes_) {
        fault_ = std::make_exception_ptr(
            ProtocolError("a message is over the limit of " + std::to_string(max_message_bytes_) + " bytes"));
    } else {
        keeps_frame_ = true;
    }
}

void WebSocket::feed(std::string_view bytes) {
    if (fault_) return;
    assert(max_message_bytes_ > 0);  // `set_limit` comes first.
    unread_ = bytes;
    const bool failed = wslay_event_recv(context_) != 0;
    unread_ = {};
    const bool gave_up = wslay_event_want_read(context_) == 0 && wslay_event_get_close_received(context_) == 0;
    if (fault_) return;
    if (failed || gave_up) fault_ = std::make_exception_ptr(WebSocketError("a WebSocket's frame is malformed"));
    if (wslay_event_get_queued_msg_count(context_) > max_waiting_pongs) {
        fault_ = std::make_exception_ptr(WebSocketError("a WebSocket's pings come faster than their answers are read"));
    }
}

std::optional<std::string_view> WebSocket::next() {
    if (messages_.empty() && fault_) std::rethrow_exception(fault_);
    if (messages_.empty()) return std::nullopt;
    current_ = std::move(messages_.front());
    messages_.pop_front();
    return current_;
}

void WebSocket::append_due(std::string& stream) {
    wslay_event_send(context_);  // Writing to memory cannot fail.
    stream += written_;
    written_.clear();
}

void WebSocket::append(std::string& stream, std::string_view message) {
    const wslay_event_msg binary{WSLAY_BINARY_FRAME, reinterpret_cast<const std::uint8_t*>(message.data()),
                                 message.size()};
    wslay_event_queue_msg(context_, &binary);  // It is dropped once either end has closed.
    append_due(stream);
}

void WebSocket::append_close(std::string& stream) {
    wslay_event_queue_close(context_, WSLAY_CODE_NORMAL_CLOSURE, nullptr, 0);
    append_due(stream);
}

bool WebSocket::closed() const { return wslay_event_get_close_sent(context_) != 0; }

}  // namespace tautline::net
