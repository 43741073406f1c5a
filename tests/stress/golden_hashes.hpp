#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// What becomes of the golden scenes. A stored room is a checkpoint and the edits since, so it comes back the same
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
    {"thrown_through_zones", 0x3F74A8E25661DA90},
    {"billiards", 0xFDA9065C53284B20},
    {"newtons_cradle", 0xCF8C80A969783E97},
    {"bowl_and_shelf", 0xE3C40DAC19867FD4},
    {"lone_ropes", 0x68E48E8E7ECFD7A6},
    {"woken_sleepers", 0x42ED5B499A86FFFC},
    {"relay_of_islands", 0xE93C1AA28B97ECE9},
    {"relay_of_sleepers", 0xCF721F3699DDE22C},
    {"scattered_sizes", 0x3960B8E3A2E899D2},
    {"hot_gas", 0x62031899B73560D9},
    {"press", 0x6F31706A0553261A},
    {"free_crush", 0x3C5228281A0C7FF2},
    {"jumble_1", 0x17ABA01418E9E43C},
    {"jumble_2", 0x6BCCF007D294E5C7},
    {"jumble_3", 0xCFBE125951E98426},
    {"jumble_4", 0xF47AE479A1750461},
    {"hammock", 0x4D734E5694F77F39},
    {"loaded_net", 0x7B194745B4C329FF},
    {"hourglass", 0x15B71654E2563D27},
    {"rubber_pile", 0x8DF4695A7B664E3C},
    {"chandelier", 0x7FBBC05C05EB32E7},
    {"whip", 0x185EE2414E527E33},
    {"inelastic_collapse", 0xEAE1D59F3633117D},
    {"wedged_in_a_v", 0x63E8316F80041C20},
    {"overfull_box", 0x9C419D8001DB0929},
    {"boulder_on_gravel", 0x5BED9B1B76C59CBD},
    {"million_to_one_stack", 0x5AAEFF85D4EDD7A1},
    {"million_to_one_snap", 0x90ABDFB25D22575C},
    {"impossible_strings", 0xE042A2606AF11C98},
    {"ropes_in_a_gas", 0x97D42E0EA8BD17FF},
    {"curtain", 0x5BD414C35EDF0553},
    {"large_pile", 0x99826708421C25BD},
    {"large_tied_pile", 0x6AE19CD3C690993D},
    {"edited_sleepers", 0x10CCFA44F0AB1EE},
    {"mechanisms", 0x8314E84514884A4C},
    {"many_mechanisms", 0x9A8A5E186A5C7BEF},
    {"lone_rod", 0xE22819EF43F8BAC3},
    {"gas_in_strips", 0xF6CA7E015AC8D54D},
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
    {3, 36, 0x9407E7596FE91ADF},
    {4, 38, 0x7BD8E445304B2B58},
    {5, 38, 0x87476D3BF4FA4AEA},
});

}  // namespace tautline::stress
