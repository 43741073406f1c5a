#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <tautline/v1/session.pb.h>

namespace tautline::net {

using RoomsByHealth = std::array<std::size_t, v1::RoomStatus::Health_ARRAYSIZE>;

/// A server's totals, for Prometheus. They name no room and no person. Any thread may call any method.
class Metrics {
public:
    Metrics();
    Metrics(const Metrics&) = delete;
    Metrics& operator=(const Metrics&) = delete;
    ~Metrics();

    /// An overrun is a tick that took longer than the time between two.
    void count_tick(double seconds, bool overran);
    void count_sent(std::size_t bytes);
    void count_received(std::size_t bytes);
    void count_refusal(v1::Refusal::Reason reason);
    void count_dismissal(v1::Close::Reason reason);

    // These show only after `add_group`, which comes before any of them.
    enum class LeaseEvent : std::uint8_t { taken, released, lost };
    void add_group();
    void count_lease(LeaseEvent event);
    void count_commit(double seconds, bool failed);
    void set_servers(std::size_t count);
    void count_passed_on(int change);

    [[nodiscard]] std::string text(std::size_t clients, const RoomsByHealth& rooms, bool storage_fails);

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::net
