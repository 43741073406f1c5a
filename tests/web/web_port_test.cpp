#include <sstream>

#include <gmock/gmock.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include <tautline/testing/test_server.hpp>

#include "common/protocol/protocol_error.hpp"
#include "server/net/web/site.hpp"
#include "server/net/web/web_socket.hpp"
#include "server/room/room.hpp"
#include "server/scene/load.hpp"
#include "tests/e2e/raw_client.hpp"
#include "tests/net/main_room.hpp"
#include "tests/web/browser_bytes.hpp"

namespace tautline::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class WebPort : public ::testing::Test {
protected:
    std::string answer_to(const std::string& request) const {
        const RawClient client(server.web_port());
        client.send_bytes(request);
        return client.read_all();
    }

    std::string get(const std::string& path) const { return answer_to("GET " + path + " HTTP/1.1\r\n\r\n"); }

    TestServer server{"pendulum", {.web = WebOptions{.prefix = "/lab", .files = {{"", {"text/html", "the page"}}}}}};
};

TEST_F(WebPort, ServesThePageWithAStrictPolicyAndUnderItsPrefix) {
    for (const char* path : {"/", "/?from=qr", "/lab/"}) {
        EXPECT_THAT(get(path), AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("default-src 'none'"),
                                     Not(HasSubstr("unsafe")), EndsWith("\r\n\r\nthe page")));
    }
    EXPECT_THAT(get("/lab"), HasSubstr("Location: /lab/\r\n"));
    EXPECT_THAT(get("/lab?code=owl"), HasSubstr("Location: /lab/?code=owl\r\n"));
    EXPECT_THAT(get("/../CMakeLists.txt"), StartsWith("HTTP/1.1 404"));
    EXPECT_THAT(answer_to("HEAD / HTTP/1.1\r\n\r\n"), AllOf(HasSubstr("Content-Length: 8\r\n"), EndsWith("\r\n\r\n")));
}

TEST_F(WebPort, RefusesWhatIsNotAPlainSmallRequest) {
    EXPECT_THAT(answer_to("POST / HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n"), StartsWith("HTTP/1.1 405"));
    EXPECT_THAT(answer_to(std::string("\0\0\0\2\n\0", 6)), StartsWith("HTTP/1.1 400"));
    EXPECT_THAT(answer_to("GET / HTTP/1.1\r\nCookie: " + std::string(net::max_header_bytes, 'a')),
                StartsWith("HTTP/1.1 431"));
    EXPECT_THAT(get("/ws"), StartsWith("HTTP/1.1 426"));
}

TEST_F(WebPort, HangsUpOnARequestThatNeverEnds) { EXPECT_EQ(answer_to("GET / HTTP/1.1\r\n"), ""); }

TEST_F(WebPort, TellsItsHealthAndCountsClientsTicksBytesAndRefusals) {
    EXPECT_THAT(get("/healthz"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("ok\n")));
    EXPECT_THAT(get("/metrics"),
                AllOf(HasSubstr("\ntautline_clients 0\n"), HasSubstr("\ntautline_tick_seconds_count 0\n")));
    Client player = server.join(Role::player);
    player.wait_for_tick(3);
    EXPECT_THROW(player.reset(), Refused);
    EXPECT_THAT(
        get("/metrics"),
        AllOf(HasSubstr("\ntautline_clients 1\n"), HasSubstr("tautline_refusals_total{reason=\"forbidden\"} 1\n"),
              HasSubstr("\ntautline_tick_overruns_total "), Not(HasSubstr("tautline_tick_seconds_count 0\n")),
              Not(HasSubstr("\ntautline_sent_bytes_total 0\n"))));
}

TEST_F(WebPort, GivesAWebSocketTheSameSessionAsAnyOther) {
    const RawClient client(server.web_port());
    client.send_bytes(upgrade(""));
    EXPECT_THAT(client.read_some(), AllOf(StartsWith("HTTP/1.1 101"), HasSubstr("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")));
    v1::ClientMessage message;
    message.mutable_hello()->set_protocol_version(99);
    client.send_bytes(frame(0x82, message.SerializeAsString()));
    EXPECT_THAT(client.read_all(), AllOf(HasSubstr("the client version 99"), EndsWith("\x88\x02\x03\xE8")));
}

int status_for(const std::string& headers, bool loopback_only, const std::vector<std::string>& origins = {}) {
    net::Lobby lobby;
    net::RequestReader reader;
    for (const char byte : upgrade(headers)) reader.feed({&byte, 1});
    return net::Site({.origins = origins}, loopback_only, lobby).answer(*reader.request()).status;
}

/// 0 while there is neither a request nor a refusal.
int status_of(const std::vector<std::string>& pieces) {
    net::RequestReader reader;
    for (const std::string& piece : pieces) reader.feed(piece);
    return reader.request() != nullptr ? 200 : reader.refusal() ? reader.refusal()->status : 0;
}

TEST(RequestReader, TakesBareLineFeedsAndLeadingEmptyLines) {
    EXPECT_EQ(status_of({"GET /healthz HTTP/1.0\nHost: a\n\n"}), 200);
    EXPECT_EQ(status_of({"\r\n", "GET / HTTP/1.1\r", "\n\r", "\n"}), 200);
    EXPECT_EQ(status_of({"GET / HTTP/1.1\r", "\n\r"}), 0);
}

TEST(RequestReader, RefusesMalformedRequestsAndOtherProtocolsAtOnce) {
    for (const char* bytes :
         {"\x16\x03\x01", "FETCH / HTTP/1.1\r\n\r\n", "GET page HTTP/1.1\r\n\r\n", "GET / H\r\n\r\n",
          "GET / HTTP/1.1\r\nNo colon\r\n\r\n", "GET / HTTP/1.1\r\nContent-Length: x\r\n\r\n"}) {
        EXPECT_EQ(status_of({bytes}), 400) << bytes;
    }
}

TEST(RequestReader, TakesHeadersUpToItsLimitExactly) {
    const std::string start = "GET / HTTP/1.1\nCookie: ";
    const std::string cookie(net::max_header_bytes - start.size() - 2, 'a');
    EXPECT_EQ(status_of({start, cookie, "\n\nmore"}), 200);
    EXPECT_EQ(status_of({start, cookie, "a\n\n"}), 431);
}

TEST(RequestReader, JoinsRepeatedHeadersAndIgnoresAnyBody) {
    net::RequestReader reader;
    reader.feed("POST /a?b HTTP/1.1\r\nX-Tag: 1\r\nContent-Length: 99999999999\r\nx-TAG: 2\r\n\r\n\x01");
    ASSERT_NE(reader.request(), nullptr);
    EXPECT_EQ(reader.request()->method, "POST");
    EXPECT_EQ(reader.request()->path, "/a");
    EXPECT_EQ(reader.request()->header("x-tag"), "1, 2");
}

TEST(WebOrigin, MustBeTheServersOwnOrListed) {
    EXPECT_EQ(status_for("Host: 10.0.0.5:8080\r\nOrigin: http://10.0.0.5:8080\r\n", false), 101);
    EXPECT_EQ(status_for("Host: 10.0.0.5:8080\r\nOrigin: http://10.0.0.5:9000\r\n", false), 403);
    EXPECT_EQ(status_for("Host: 10.0.0.5:8080\r\nOrigin: null\r\n", false), 403);
    EXPECT_EQ(status_for("Host: inner\r\nX-Forwarded-Host: example.org\r\nOrigin: https://example.org\r\n", false),
              101);
    EXPECT_EQ(status_for("Host: localhost\r\nOrigin: https://example.org\r\n", true, {"https://Example.org/"}), 101);
    EXPECT_THROW(status_for("", true, {"example.org"}), std::invalid_argument);
}

TEST(WebOrigin, OnLoopbackIsNotAStrangersNameForThisMachine) {
    for (const std::string host : {"localhost:8080", "127.0.0.1:8080", "[::1]:8080"}) {
        EXPECT_EQ(status_for("Host: " + host + "\r\nOrigin: http://" += host + "\r\n", true), 101);
    }
    for (const std::string host : {"example.org:8080", "127.0.0.1.example.org", "localhost.example.org"}) {
        EXPECT_EQ(status_for("Host: " + host + "\r\nOrigin: http://" += host + "\r\n", true), 403);
    }
}

TEST(WebOrigin, MatchesHoweverItIsSpelt) {
    for (const auto& [listed, sent] :
         std::map<std::string, std::string>{{"https://example.test:443", "https://example.test"},
                                            {"HTTP://Example.Test:80/", "http://example.test"},
                                            {"http://example.test:08080", "http://example.test:8080"},
                                            {"https://example.test", "https://example.test:443"},
                                            {"https://[2001:DB8:0::1]:443", "https://[2001:db8::1]"}}) {
        EXPECT_EQ(status_for("Origin: " + sent + "\r\n", true, {listed}), 101) << listed;
    }
    for (const char* other : {"https://example.test:80", "http://example.test:443", "https://example.test:4430"}) {
        EXPECT_EQ(status_for("Origin: https://example.test\r\n", true, {other}), 403) << other;
    }
    EXPECT_EQ(status_for("Host: Example.test:443\r\nOrigin: https://example.test\r\n", false), 101);
    EXPECT_EQ(status_for("X-Forwarded-Host: example.test:80, inner\r\nOrigin: http://example.test\r\n", false), 101);
}

TEST(WebOrigin, InAContainerIsHeldToWhereItsPortIsPublished) {
    net::Lobby lobby;
    const auto status = [&lobby](const char* published_on, const std::string& host) {
        net::RequestReader reader;
        reader.feed(upgrade("Host: " + host + "\r\nOrigin: http://" += host + "\r\n"));
        return net::Site({.published_on = published_on}, false, lobby).answer(*reader.request()).status;
    };
    for (const char* loopback : {"127.0.0.1", "::1", "[::1]", "localhost"}) {
        EXPECT_EQ(status(loopback, "stranger.test:8080"), 403) << loopback;
        EXPECT_EQ(status(loopback, "localhost:8080"), 101) << loopback;
    }
    for (const char* open : {"", "0.0.0.0", "::", "192.0.2.7"}) EXPECT_EQ(status(open, "lab.test:8080"), 101) << open;
}

TEST(WebOrigin, ThatIsRefusedIsLoggedButCannotFloodTheLog) {
    std::ostringstream lines;
    spdlog::logger log("test", std::make_shared<spdlog::sinks::ostream_sink_st>(lines));
    const auto line_count = [&lines] { return std::ranges::count(lines.str(), '\n'); };
    net::RefusedPages refused;
    const Time start;
    for (int again = 0; again < 100; ++again) refused.report("http://a\"\n.test", log, start);
    EXPECT_EQ(line_count(), 1);
    EXPECT_THAT(lines.str(), HasSubstr(R"("http://a\"\n.test")"));
    for (int site = 0; site < 100; ++site) refused.report("http://" + std::to_string(site), log, start);
    EXPECT_EQ(line_count(), net::RefusedPages::max_lines);
    refused.report("http://99", log, start + net::RefusedPages::interval);
    EXPECT_EQ(line_count(), net::RefusedPages::max_lines + 1);
}

TEST(Health, CountsUnwellRoomsAndStillAnswers200) {
    net::Lobby lobby;
    net::Site site({}, true, lobby);
    const auto add_room = [&lobby](v1::RoomStatus::Health health) {
        const std::string name = "room" + std::to_string(lobby.rooms.size());
        open_main_room(lobby, room::Room(scene::load_built_in("pendulum")).snapshot(), {});
        lobby.rooms[name] = lobby.rooms.extract("main").mapped();
        lobby.rooms[name]->hooks.status = [health] {
            v1::RoomStatus status;
            status.set_health(health);
            return status;
        };
    };
    for (const auto health : {v1::RoomStatus::WELL, v1::RoomStatus::BEHIND, v1::RoomStatus::BEHIND}) add_room(health);
    EXPECT_EQ(site.answer({"GET", "/healthz"}).body, "ok\n");
    add_room(v1::RoomStatus::STUCK);
    EXPECT_EQ(site.answer({"GET", "/healthz"}).status, 200);
    EXPECT_THAT(site.answer({"GET", "/healthz"}).body, AllOf(HasSubstr("1 stuck, 0 failed"), Not(HasSubstr("ok"))));
    add_room(v1::RoomStatus::FAILED);
    EXPECT_THAT(site.answer({"GET", "/metrics"}).body,
                AllOf(HasSubstr("\ntautline_rooms 5\n"), HasSubstr("tautline_unwell_rooms{health=\"behind\"} 2\n"),
                      HasSubstr("{health=\"stuck\"} 1\n"), HasSubstr("{health=\"recovering\"} 0\n"),
                      HasSubstr("{health=\"failed\"} 1\n"), Not(HasSubstr("room0"))));
}

TEST(ServedFile, IsCompressedOnlyForWhoeverTakesGzip) {
    net::ServedFile file({"text/plain", std::string(1000, 'a')});
    const auto is_gzip = [&file](const char* accepted) {
        const net::HttpResponse response = file.answer({.headers = {{"accept-encoding", accepted}}});
        EXPECT_EQ(response.headers.contains("Content-Encoding"), response.body.starts_with("\x1F\x8B"));
        return response.body.size() < 1000;
    };
    for (const char* yes : {"gzip", "br, GZIP ; q=0.5", "*", "gzip;q=1, *;q=0"}) EXPECT_TRUE(is_gzip(yes)) << yes;
    for (const char* no : {"", "br", "gzip;q=0", "*, gzip; q=0.000", "notgzip"}) EXPECT_FALSE(is_gzip(no)) << no;
}

TEST(ServedFile, IsNotSentAgainUntilItChanges) {
    net::ServedFile file({"text/plain", "one"});
    const std::string tag = file.answer({}).headers.at("ETag");
    for (const std::string& held : {tag, "W/" + tag, "\"other\", " + tag}) {
        const net::HttpRequest request{.headers = {{"if-none-match", held}}};
        EXPECT_THAT(file.answer(request).bytes(), AllOf(StartsWith("HTTP/1.1 304"), HasSubstr(tag),
                                                        Not(HasSubstr("Content-Length")), EndsWith("\r\n\r\n")));
        EXPECT_EQ(net::ServedFile({"text/plain", "two"}).answer(request).body, "two");
    }
}

TEST(WebSocket, JoinsFragmentsAndAnswersPingsBetweenThem) {
    net::WebSocket socket("");
    socket.set_limit(10);
    for (const char byte : frame(0x02, "abc") + frame(0x89, "hi") + frame(0x80, "def")) socket.feed({&byte, 1});
    EXPECT_EQ(socket.next(), "abcdef");
    EXPECT_EQ(socket.next(), std::nullopt);
    std::string stream;
    socket.append(stream, "xyz");
    EXPECT_EQ(stream, "\x8A\x02hi\x82\x03xyz");
}

TEST(WebSocket, RefusesWhatIsTooLongTextUnmaskedOrAFloodOfPings) {
    const auto take = [](const std::string& bytes) {
        net::WebSocket socket("");
        socket.set_limit(10);
        socket.feed(bytes);
        std::ignore = socket.next();
    };
    EXPECT_THROW(take(frame(0x02, "123456") + frame(0x80, "123456")), ProtocolError);
    EXPECT_THROW(take(std::string("\x82\xFF\0\0\0\0\1\0\0\0\0\0\0\0x", 15)), ProtocolError);
    EXPECT_THROW(take(frame(0x81, "text")), net::WebSocketError);
    EXPECT_THROW(take("\x82\x01x"), net::WebSocketError);
    std::string pings;
    for (int i = 0; i < 100; ++i) pings += frame(0x89, "");
    EXPECT_THROW(take(pings), net::WebSocketError);
}

}  // namespace
}  // namespace tautline::testing
