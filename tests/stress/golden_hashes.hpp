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
    {"thrown_through_zones", 0xC549BC661D0AB997},
    {"billiards", 0xFDA9065C53284B20},
    {"newtons_cradle", 0x8C95836A08BF8411},
    {"bowl_and_shelf", 0xE3C40DAC19867FD4},
    {"lone_ropes", 0x89AA0F42E7D123B4},
    {"woken_sleepers", 0x391AE1AEDAC4D869},
    {"relay_of_islands", 0xA017EBDE7BCB94E5},
    {"relay_of_sleepers", 0x88DEE5D5F24E701E},
    {"scattered_sizes", 0x3960B8E3A2E899D2},
    {"hot_gas", 0x62031899B73560D9},
    {"press", 0x7C5417444327736B},
    {"free_crush", 0xD0239F47F4B901FB},
    {"jumble_1", 0x8BDE6BA6A5775E59},
    {"jumble_2", 0xF85FA0B0F31BC676},
    {"jumble_3", 0x07DD408EB56C4C37},
    {"jumble_4", 0x08E4146E3DF5660A},
    {"hammock", 0x6378860A0460297E},
    {"loaded_net", 0xD683EC67D995028E},
    {"hourglass", 0x4C7CA18C803C360F},
    {"rubber_pile", 0xBD26D011BD64AADE},
    {"chandelier", 0x24BDB012ECB67B6E},
    {"whip", 0xE2D935D639EC0249},
    {"inelastic_collapse", 0x54CF453186E11E62},
    {"wedged_in_a_v", 0x63E8316F80041C20},
    {"overfull_box", 0x7ABE8D7E577809AC},
    {"boulder_on_gravel", 0x3A20C4DBA7B8F85B},
    {"million_to_one_stack", 0x5AAEFF85D4EDD7A1},
    {"million_to_one_snap", 0x90ABDFB25D22575C},
    {"impossible_strings", 0xE042A2606AF11C98},
    {"ropes_in_a_gas", 0x4685F01348FC7AE5},
    {"curtain", 0x8D111C482AA2EFB8},
    {"large_pile", 0x22AD49CF3F3C805B},
    {"large_tied_pile", 0xB0B9FE92DBA6CFE5},
    {"edited_sleepers", 0xA790EAAAF885A943},
    {"mechanisms", 0x8314E84514884A4C},
    {"many_mechanisms", 0xE22F08C52F9EBB3F},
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
});

}  // namespace tautline::stress
