#include "common/protocol/framing.hpp"

#include <gmock/gmock.h>

#include "common/protocol/protocol_error.hpp"

namespace tautline {
namespace {

using namespace std::string_view_literals;

TEST(Frames, StartWithFourBytesOfLengthHighestFirst) {
    std::string stream;
    append_frame(stream, std::string(258, 'x'));
    EXPECT_EQ(stream.substr(0, 5), "\0\0\1\2x"sv);
    EXPECT_EQ(stream.size(), 262);
}

TEST(Frames, ComeOutWholeHoweverTheStreamIsCut) {
    const std::vector<std::string> sent{"one", "", std::string(300, 'x')};
    std::string stream;
    for (const std::string& message : sent) append_frame(stream, message);

    for (std::size_t piece = 1; piece <= stream.size(); ++piece) {
        FrameReader reader(300);
        std::vector<std::string> received;
        for (std::size_t at = 0; at < stream.size(); at += piece) {
            reader.feed(stream.substr(at, piece));
            while (const auto message = reader.next()) received.emplace_back(*message);
        }
        ASSERT_EQ(received, sent) << "in pieces of " << piece;
    }
}

TEST(Frames, OverTheLimitAreRefusedFromTheirLengthAlone) {
    FrameReader reader(255);
    reader.feed("\0\0\1\0"sv);
    EXPECT_THAT([&] { return reader.next(); },
                ::testing::ThrowsMessage<ProtocolError>(::testing::HasSubstr("256 bytes is over the limit of 255")));
}

}  // namespace
}  // namespace tautline
