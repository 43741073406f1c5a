#include <gtest/gtest.h>

#include "common/codec/structure_codec.hpp"
#include "common/protocol/protocol_error.hpp"
#include "tests/fuzz/targets.hpp"

namespace tautline::fuzz {
namespace {

void expect_to_get_far(Reach (*target)(std::string_view), const std::vector<std::string>& seeds, bool by_udp) {
    bool used_udp = false;
    for (const std::string& seed : seeds) {
        const Reach reach = target(seed);
        EXPECT_GT(reach.accepted, 0);
        used_udp = used_udp || reach.used_udp;
    }
    EXPECT_FALSE(seeds.empty());
    EXPECT_EQ(used_udp, by_udp);
    EXPECT_EQ(target("not a seed").accepted, 0);
}

TEST(FuzzSeeds, GetCommandsPastTheServersSession) { expect_to_get_far(run_server, make_seeds().server, true); }
TEST(FuzzSeeds, GetSnapshotsPastTheClientsSession) { expect_to_get_far(run_client, make_seeds().client, true); }
TEST(FuzzSeeds, GetScenesPastTheLoader) { expect_to_get_far(run_scene, make_seeds().scene, false); }
TEST(FuzzSeeds, GetRequestsAndCommandsPastTheWebsPort) { expect_to_get_far(run_web, make_seeds().web, false); }

TEST(FuzzFindings, TextThatIsNotJsonIsRefusedWhateverElseIsWrongWithIt) {
    for (const char* text : {"", "{", "[1]", R"({"mass": "x", )", R"({"bodies": [{"mass": "x"}], )"}) {
        EXPECT_EQ(run_scene(text).accepted, 0) << text;
    }
}

TEST(FuzzFindings, ATickRateThatWouldOverflowACountOfTicksIsRefused) {
    v1::StructurePart part;
    part.set_version(1);
    part.set_last(true);
    part.mutable_settings()->set_tick_rate(1000);
    EXPECT_TRUE(StructureDecoder().add(part));
    part.mutable_settings()->set_tick_rate(1e150);
    EXPECT_THROW(StructureDecoder().add(part), ProtocolError);
}

}  // namespace
}  // namespace tautline::fuzz
