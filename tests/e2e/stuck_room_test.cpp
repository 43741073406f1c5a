#include <gmock/gmock.h>
#include <spdlog/logger.h>
#include <tautline/client.hpp>

#include "server/net/sockets/listener.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;

/// Real sockets around a room that shows no world, and answers nothing but the clock's commands.
class StuckRoom : public ::testing::Test {
protected:
    StuckRoom() {
        room->feed.note_outdated();
        room->hooks.submit = [this](const room::Request& request) {
            room::Answer answer{request.player, {.follows_updates = true}};
            answer.outcome.reply.set_number(request.command.number());
            if (request.command.has_set_clock()) listener.deliver(answer);
            return true;
        };
        room->hooks.status = [] {
            v1::RoomStatus status;
            status.set_health(v1::RoomStatus::STUCK);
            status.mutable_latest_edit()->set_author("Eve");
            return status;
        };
        listener.open(room);
        listener.start([](const room::Request&) { return false; });
    }

    Client join(ClientOptions options) {
        options.timeout = 60s;
        return Client("localhost:" + std::to_string(listener.port()), options);
    }

    static std::shared_ptr<const Snapshot> world_at(std::uint64_t tick) {
        return std::make_shared<const Snapshot>(falling_snapshot(falling_structure(3), tick));
    }

    std::shared_ptr<net::ServedRoom> room =
        std::make_shared<net::ServedRoom>("main", net::Feed(world_at(0), 20), net::RoomHooks{});
    net::Listener listener{
        {.port = 0, .admission = {.host_token = "token"}, .log = std::make_shared<spdlog::logger>("")}};
};

TEST_F(StuckRoom, LetsAHostInAndShowsItsWorldWhenItCan) {
    Client eve = join({.name = "Eve", .waits_for_world = false});
    EXPECT_EQ(eve.rooms().at(0).health, Health::stuck);
    EXPECT_FALSE(eve.rooms().at(0).latest_edit);

    Client host = join({.host_token = "token"});
    EXPECT_EQ(host.server_status().rooms.at(0).latest_edit.value().author, "Eve");
    host.pause();
    host.kick("Eve");
    EXPECT_THROW((void)eve.latest(), ConnectionError);
    EXPECT_FALSE(host.next_snapshot(0, 0ms));

    listener.publish(room, {}, {.snapshot = world_at(5)});
    EXPECT_EQ(host.sample().tick, 5);
}

}  // namespace
}  // namespace tautline::testing
