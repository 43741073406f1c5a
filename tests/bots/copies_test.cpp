#include <cmath>
#include <numbers>
#include <random>

#include <fmt/format.h>
#include <tautline/testing.hpp>

#include "tests/bots/refusals.hpp"

namespace tautline::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::IsNan;
using ::testing::Pointwise;

using Numbers = std::vector<double>;

Numbers kept(std::span<const double> rows) { return {rows.begin(), rows.end()}; }

/// As the outputs "position" and "velocity" have them.
Numbers row_of(const Snapshot& world) {
    Numbers row;
    for (const auto member : {&BodyState::position, &BodyState::velocity}) {
        for (const BodyState& body : world.bodies) {
            if (!world.structure->find_body(body.id)->fixed)
                row.insert(row.end(), {(body.*member).x, (body.*member).y});
        }
    }
    return row;
}

constexpr const char* puck = R"({"gravity": [0, 0], "bounds": {"min": [-50, -50], "max": [50, 50]},
    "bodies": [{"name": "puck", "position": [0, 0], "mass": 2}, {"name": "post", "position": [0, 9], "fixed": true}]})";

constexpr const char* hanging = R"({
    "bodies": [{"name": "hook", "position": [0, 0], "radius": 0, "fixed": true},
               {"name": "bob", "position": [0, -1], "radius": 0.1}],
    "strings": [{"name": "cord", "a": "hook", "b": "bob"}]})";

using ManyCopies = RoomTest;

class CopiesOfBuiltIn : public RoomTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(CopiesOfBuiltIn, EachHasTheBitsOfTheSceneSteppedAlone) {
    constexpr std::size_t count = 5;
    constexpr std::size_t steps = 30;
    start(GetParam());
    const Snapshot first = host().state();
    const BodyId body = std::ranges::find(first.structure->bodies, false, &BodyInfo::fixed)->id;
    const std::string name = '#' + std::to_string(number(body));
    Copies copies(host(), count, {.inputs = {name + ".impulse", name + ".force"}, .starts = {name + ".mass"}});

    std::mt19937 random(7);
    std::uniform_real_distribution<double> any(-0.2, 0.2);
    Numbers inputs(steps * count * 4);
    std::ranges::generate(inputs, [&] { return any(random); });
    const Numbers masses{0.5, 1, 1.5, 2, 2.5};
    Numbers ends = kept(copies.reset_all(masses));
    for (std::size_t i = 0; i < steps; ++i)
        ends = kept(copies.step(4, std::span(inputs).subspan(i * count * 4, count * 4)));

    for (std::size_t copy = 0; copy < count; ++copy) {
        host().reset();
        host().set(body, fmt::format(R"({{"mass": {}}})", masses[copy]));
        for (std::size_t i = 0; i < steps; ++i) {
            const double* row = &inputs[(i * count + copy) * 4];
            step(4, Batch().push(body, {row[0], row[1]}).set_force(body, {row[2], row[3]}));
        }
        const Numbers alone = row_of(host().state());
        EXPECT_THAT(std::span(ends).subspan(copy * alone.size(), alone.size()), ElementsAreArray(alone)) << copy;
    }
}

INSTANTIATE_TEST_SUITE_P(Some, CopiesOfBuiltIn,
                         ::testing::Values("playground", "pendulum", "billiards", "gas", "galileos-peg", "kapitza",
                                           "block-and-tackle", "truss-bridge", "wrecking-ball", "coupled-springs"));

TEST_F(ManyCopies, FollowNewtonsSecondLawWithMassesOfTheirOwn) {
    start(puck);
    Copies copies(host(), 3,
                  {{"puck.force.x"}, {"puck.position.x", "momentum.x", "kinetic_energy", "time"}, {"puck.mass"}});
    copies.reset_all(Numbers{1, 2, 4});
    EXPECT_THAT(kept(copies.step(60, Numbers{4, 4, -4})),
                Pointwise(DoubleNear(1e-12), Numbers{2, 4, 8, 1, 1, 4, 4, 1, -0.5, -4, 2, 1}));
}

TEST_F(ManyCopies, SwingAtThePeriodsOfTheirOwnLengths) {
    start(hanging);
    Copies copies(host(), 2, {.outputs = {"bob.position.x"}, .starts = {"cord.length", "bob.position"}});
    constexpr double angle = 0.01;
    const double one_second = 9.81 / (4 * std::numbers::pi * std::numbers::pi);  // m: the length with that period.
    Numbers starts;
    for (const double length : {one_second, 4 * one_second})
        starts.insert(starts.end(), {length, length * std::sin(angle), -length * std::cos(angle)});
    copies.reset_all(starts);
    EXPECT_THAT(kept(copies.step(60)), Pointwise(DoubleNear(1e-6), Numbers{starts[1], -starts[4]}));
}

TEST_F(ManyCopies, WindAtTheirOwnSpeedsAndReadTheirTensions) {
    start(hanging);
    Copies copies(host(), 3, {{"cord.reel_speed"}, {"cord.length", "bob.position.y", "cord.tension"}});
    EXPECT_THAT(kept(copies.step(60, Numbers{-0.25, 0, 0.5})),
                Pointwise(DoubleNear(1e-4), Numbers{0.75, -0.75, 9.81, 1, -1, 9.81, 1.5, -1.5, 9.81}));
}

TEST_F(ManyCopies, OneIsResetAloneWhileTheOthersStep) {
    start(puck);
    Copies copies(host(), 3, {{"puck.impulse.x"}, {"puck.position.x", "time"}, {"puck.position.x"}});
    const std::vector<std::uint32_t> second{1};
    copies.step(60, Numbers{2, 2, 2});
    EXPECT_THAT(kept(copies.step(60, Numbers{2, 2, 0}, second, Numbers{-7})),
                Pointwise(DoubleNear(1e-12), Numbers{3, 2, -7, 0, 2, 2}));
    EXPECT_THAT(kept(copies.reset(second)), Pointwise(DoubleNear(1e-12), Numbers{3, 2, 0, 0, 2, 2}));
}

TEST_F(ManyCopies, ABodyThatIsLostReadsAsNaNUntilItsCopyIsReset) {
    start(puck);
    Copies copies(host(), 2, {{"puck.impulse.x"}, {"puck.position.x"}});
    copies.step(60, Numbers{200, 0});
    EXPECT_THAT(kept(copies.step(1, Numbers{1, 0})), ElementsAre(IsNan(), 0));
    EXPECT_THAT(kept(copies.reset_all()), Each(0));
}

TEST_F(ManyCopies, ARefusedNumberChangesNoCopy) {
    start(puck);
    Copies copies(host(), 3, {{"puck.impulse.x"}, {"puck.position.x"}, {"puck.mass"}});
    const Numbers before = kept(copies.step(60, Numbers{2, 2, 2}));
    const auto stepping = [&](const Numbers& inputs, const std::vector<std::uint32_t>& reset = {},
                              const Numbers& starts = {}) {
        return [=, &copies] { copies.step(1, inputs, reset, starts); };
    };
    EXPECT_THAT(stepping({1, 1, NAN}), is_refused(ErrorCode::not_finite, R"(copy 2: "puck.impulse.x")"));
    EXPECT_THAT(stepping({1, 1e9, 1}, {0}), is_refused(ErrorCode::over_limit, R"(copy 1: "puck.impulse" would take)"));
    EXPECT_THAT(stepping({1, 1}), is_refused(ErrorCode::invalid, "3 rows of 1 numbers"));
    EXPECT_THAT(stepping({}, {0, 2}, {1, -1}), is_refused(ErrorCode::over_limit, R"(copy 2: "puck.mass" must be)"));
    EXPECT_THAT(stepping({}, {0, 3}), is_refused(ErrorCode::invalid, "from 0 to 2"));
    EXPECT_THAT(stepping({}, {1, 1}), is_refused(ErrorCode::invalid, "twice"));
    EXPECT_THAT([&] { copies.step(2'000'000); }, is_refused(ErrorCode::over_limit, "ticks"));
    EXPECT_EQ(kept(copies.step(0)), before);
}

TEST_F(ManyCopies, AMistakenColumnIsNamedWithItsCause) {
    start(puck);
    const auto making = [this](const CopyColumns& columns, std::size_t count = 1) {
        return [=, this] { const Copies copies(host(), count, columns); };
    };
    EXPECT_THAT(making({{"puk.force"}}), is_refused(ErrorCode::unknown_body, R"(nothing is named "puk")"));
    EXPECT_THAT(making({{"puck.forse"}}), is_refused(ErrorCode::invalid, R"(did you mean "force"?)"));
    EXPECT_THAT(making({{"puck"}}), is_refused(ErrorCode::invalid, "puck.position"));
    EXPECT_THAT(making({{"puck.mass.x"}}), is_refused(ErrorCode::invalid, "no axes"));
    EXPECT_THAT(making({{"post.impulse"}}), is_refused(ErrorCode::fixed_body, "fixed"));
    EXPECT_THAT(making({{"force", "#1.force.y"}}), is_refused(ErrorCode::invalid, "set twice"));
    EXPECT_THAT(making({{"time"}}), is_refused(ErrorCode::invalid, "only be read"));
    EXPECT_THAT(making({{}, {"puck.impulse"}}), is_refused(ErrorCode::invalid, "only be set"));
    EXPECT_THAT(making({}, 0), is_refused(ErrorCode::invalid, "at least one"));
    EXPECT_THAT(making({}, std::size_t{1} << 32U), is_refused(ErrorCode::over_limit, "the most copies"));
}

TEST_F(ManyCopies, AreForHostsAndLeaveTheRoomAlone) {
    start(puck);
    Client ann = player("ann");
    EXPECT_THAT([&] { const Copies copies(ann, 1); }, is_refused(ErrorCode::forbidden, "host"));
    Copies copies(host(), 2, {{"puck.impulse"}});
    copies.step(60, Numbers{1, 2, 3, 4});
    EXPECT_EQ(host().state().tick, 0);
    EXPECT_THAT(host().state().body("puck"), IsNear({0, 0}));
}

TEST_F(ManyCopies, GiveTheirPartsBackWhenTheyGoAndOutliveTheirClientSafely) {
    start(puck, {.max_total_parts = 1000});
    std::optional<Client> other = join(Role::host);
    std::optional<Copies> first(std::in_place, *other, 20);
    EXPECT_THAT([&] { const Copies more(*other, 20); }, is_refused(ErrorCode::over_limit, "--max-total-parts"));
    first.reset();
    Copies second(*other, 20);
    other.reset();
    EXPECT_THROW(second.step(), ConnectionError);
}

TEST_F(ManyCopies, AWatcherSeesTheLatestStepOfOneAndTheHostCanUndoThat) {
    start(puck);
    host().place("puck", {0, -3});
    const Client watcher = spectator();
    Copies copies(host(), 2, {{"puck.impulse.x"}});
    copies.watch(1);
    copies.step(1, Numbers{2, 4});
    for (int i = 1; i < 60; ++i) copies.step();
    EXPECT_THAT(watcher.wait_for_tick(60).body("puck"), IsNear({2, -3}));
    copies.watch(std::nullopt);
    EXPECT_THAT(copies.show(0).body("puck"), IsNear({1, -3}));
    host().undo();
    EXPECT_THAT(host().state().body("puck"), IsNear({0, -3}));
}

}  // namespace
}  // namespace tautline::testing
