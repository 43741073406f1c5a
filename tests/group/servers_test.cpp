// Servers of a group in one process, so that the sanitizers see them, with the SDK as their client.
#include <future>
#include <list>
#include <vector>

#include <gmock/gmock.h>
#include <tautline/client.hpp>

#include "server/app/server.hpp"
#include "server/scene/load.hpp"
#include "tests/group/postgres.hpp"

namespace tautline {
namespace {

using namespace std::chrono_literals;

class Servers : public ::testing::Test {
protected:
    app::Server& start(std::uint16_t port = 0) {
        constexpr const char* space =
            R"({"gravity": [0, 0], "bodies": [{"name": "ball", "position": [0, 0], "mass": 2}]})";
        return servers.emplace_back(
            scene::load_text(space, "space"),
            ServerOptions{.port = port, .clock = ClockKind::manual, .database = postgres.url, .idle_time = 1});
    }

    static Client join(const app::Server& server, const std::string& room, Transport transport, bool is_host = false) {
        ClientOptions options{.transport = transport};
        options.room = room;
        options.host_token = is_host ? server.host_token() : "";
        options.timeout = 60s;
        return Client("localhost:" + std::to_string(server.port()), options);
    }

    testing::Postgres postgres;
    std::list<app::Server> servers;
};

TEST_F(Servers, AreReplacedOneByOneUnderClientsThatLoseNothing) {
    app::Server& first = start();
    app::Server& second = start();
    Client host = join(second, "main", Transport::tcp, true);
    host.create_room("lab", {.copy_of = "main"});
    std::vector<Client> clients;
    for (const app::Server* server : {&first, &second}) {
        for (const Transport transport : {Transport::tcp, Transport::automatic})
            clients.push_back(join(*server, "lab", transport));
    }
    const std::uint64_t player = clients[0].status().player;

    constexpr int pushes_at_once = 50;
    double pushes = 0;
    for (int replaced = 0; replaced < 3; ++replaced) {
        std::vector<std::future<Receipt>> answers;
        for (Client& client : clients) {
            for (int i = 0; i < pushes_at_once; ++i) answers.push_back(client.push_async("ball", {2, 0}));
        }
        const std::uint16_t port = servers.front().port();
        servers.pop_front();
        start(port);
        for (std::future<Receipt>& answer : answers) answer.get();
        pushes += static_cast<double>(answers.size());
        for (Client& client : clients) EXPECT_EQ(client.state().body("ball").velocity.x, pushes);
        host.set_rules_in_all_rooms({.players_build = replaced % 2 == 0});
    }
    EXPECT_EQ(clients[0].status().player, player);

    host.mute(clients[1].me().id);
    EXPECT_THROW(clients[1].say("hello"), Refused);
    host.close_room("lab");
    EXPECT_EQ(host.server_status().rooms.size(), 1);
}

TEST_F(Servers, CountANewOneFromItsStart) {
    Client host = join(start(), "main", Transport::tcp, true);
    while (servers.size() < 4) {
        start();
        EXPECT_EQ(host.server_status().servers.size(), servers.size());
    }
}

}  // namespace
}  // namespace tautline
