#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// What becomes of the golden scenes. A stored room is a checkpoint and the commands since, so it comes back the same
/// only under a step that gives the same bits, and `physics::solver_version` is how a server tells.
///
/// To change the bits on purpose, raise that version, copy the new hashes in from the test's failures, and append the
/// seal that it then asks for. A new scene needs no new version: append its hash, and a seal.
namespace tautline::stress {

struct GoldenHash {
    std::string_view scene;
    std::uint64_t hash = 0;
};

/// In the order of `golden_scenes`.
constexpr auto golden_hashes = std::to_array<GoldenHash>({
    {"thrown_through_zones", 0x6F15BF2E3EA1A48B},
    {"billiards", 0xEED8B0C1ED943963},
    {"newtons_cradle", 0xF1978AF5B49E242B},
    {"bowl_and_shelf", 0xE864B056823F1852},
    {"lone_ropes", 0x7B5E327F6B6C9FAC},
    {"woken_sleepers", 0x6D9ED3B6E19399D7},
    {"relay_of_islands", 0xF5955882978BA058},
    {"relay_of_sleepers", 0x1EC944A663183C32},
    {"scattered_sizes", 0x81A45769C31411E5},
    {"hot_gas", 0x62031899B73560D9},
    {"press", 0xD057E60E541A8897},
    {"free_crush", 0x0BAA6BA17E91C79B},
    {"jumble_1", 0x0FC5AA556F71C888},
    {"jumble_2", 0xD10A9D29A28DD2AC},
    {"jumble_3", 0xE7D4866FB1B4F2F7},
    {"jumble_4", 0x44D52231AE4F61B3},
    {"hammock", 0xF09FE5D4CA4DAD95},
    {"loaded_net", 0x692552A7BCC589E7},
    {"hourglass", 0xED42C6764193F53B},
    {"rubber_pile", 0x58B5747D6E27EEC4},
    {"chandelier", 0x73EA5D23DD54073B},
    {"whip", 0x4D83A07E07B55595},
    {"inelastic_collapse", 0x135A5AE370E6D596},
    {"wedged_in_a_v", 0x7F68E5F19DBFBFCD},
    {"overfull_box", 0x713FAE8F84712168},
    {"boulder_on_gravel", 0x0E02EDAEFE0EBDC1},
    {"million_to_one_stack", 0xFAD191503D783965},
    {"million_to_one_snap", 0x8C55F7CDC2F3862C},
    {"impossible_strings", 0xABFC71CF7F95151B},
    {"ropes_in_a_gas", 0x1C5540FC764105CC},
    {"curtain", 0x2E29A0648119DA3A},
    {"large_pile", 0x461AE9F8FAE41404},
    {"large_tied_pile", 0xC1BC8B8E24533E14},
    {"edited_sleepers", 0x4D828F3FD492D5F8},
});

/// Ties the first so many hashes to a version of the solver for good.
struct Seal {
    std::uint64_t solver_version = 0;
    std::size_t hashes = 0;
    std::uint64_t digest = 0;
};

/// Only ever append to this list.
constexpr auto seals = std::to_array<Seal>({
    {2, 33, 0x9A957A1B4E5B3F7B},
    {2, 34, 0x47A0103342B96CAA},
});

}  // namespace tautline::stress
