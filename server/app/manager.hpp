#pragma once

#include <map>
#include <memory>
#include <string>
#include <thread>

#include "server/app/runner.hpp"

namespace tautline::app {

/// Owns a server's rooms. It creates and closes them on a thread of its own, since loading a scene can take a while.
class Manager {
public:
    Manager(std::map<std::string, room::Room>&& first_rooms, const Services& services);
    Manager(const Manager&) = delete;
    Manager& operator=(const Manager&) = delete;
    ~Manager();

    /// Takes CreateRoom and CloseRoom, and may outlive this.
    [[nodiscard]] net::SubmitRequest hook() const;
    [[nodiscard]] double main_snapshot_rate() const { return main_snapshot_rate_; }

private:
    void run();

    // These throw room::Refusal.
    void carry_out(const room::Request& request);
    void create(const room::Request& request);
    void close(const room::Request& request);
    [[nodiscard]] room::Room make_room(const v1::CreateRoom& command);
    [[nodiscard]] Runner& find(const std::string& name);

    Services services_;
    std::map<std::string, Runner> runners_;
    double main_snapshot_rate_ = 0;
    std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
    std::thread thread_;
};

/// What a room that is not stored or copied begins with.
[[nodiscard]] v1::RoomSettings default_settings(const ServerOptions& options);
[[nodiscard]] room::RoomOptions room_options(const ServerOptions& options);

}  // namespace tautline::app
