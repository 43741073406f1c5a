// What holds in any scene. For other or more scenes, set for example RC_PARAMS="seed=7 max_success=10000".

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>

#include "tests/physics/laboratory.hpp"
#include "tests/physics/random_scene.hpp"
#include "tests/physics/route_shape.hpp"
#include "tests/physics/transcript.hpp"

namespace tautline::physics {
namespace {

constexpr double duration = 2;  // s of each scene.

class AnyScene : public testing::Test {
protected:
    // Left alone, RapidCheck would draw a new seed for each run.
    static void SetUpTestSuite() { setenv("RC_PARAMS", "seed=1 max_success=100", /*overwrite=*/0); }

    template <class Property>
    static bool holds(Start start, Surroundings surroundings, Property property) {
        return rc::check([&] {
            const RandomScene scene = *random_scenes(start, surroundings);
            World world(scene.start);
            property(scene, world);
        });
    }
};

// A body whose motion held a NaN would be removed as out of range, so none may go missing either.
TEST_F(AnyScene, StaysFinite) {
    EXPECT_TRUE(holds(Start::tangled, Surroundings::any, [](const RandomScene& scene, World& world) {
        run_for(world, duration, [&] {
            RC_ASSERT(world.body_ids().size() == scene.start.bodies.parts.size());
            RC_ASSERT(std::isfinite(energy_of(world)));
            for (const StringId id : world.string_ids()) {
                RC_ASSERT(std::isfinite(world.tension(id)));
                RC_ASSERT(world.tension(id) >= 0.0);
            }
        });
    }));
}

TEST_F(AnyScene, KeepsItsMomentumWithoutOutsideForces) {
    const auto property = [](const RandomScene& scene, World& world) {
        double mass = 0;
        for (const auto& [id, body] : scene.start.bodies.parts) mass += body.mass;
        const Vec2 momentum = world.momentum();
        const double most_possible = std::sqrt(2 * mass * energy_of(world));  // N s, if all moved as one.
        run_for(world, duration, [&] {
            if (world.inexact()) RC_DISCARD("a tangle that runs out of its budget is slowed");
            RC_ASSERT(length(world.momentum() - momentum) <= 1e-9 * most_possible + 1e-15 * mass);
        });
    };
    EXPECT_TRUE(holds(Start::valid, Surroundings::none, property));
    EXPECT_TRUE(holds(Start::tangled, Surroundings::none, property));
}

// The tolerance is a sum over the free bodies: 0.2% of the most kinetic energy that each has had so far, and the work
// of lifting it, or stretching its springs, by 0.1 mm, since a body is moved out of an overlap without paying for it.
TEST_F(AnyScene, GainsNoEnergyFromAValidStart) {
    constexpr double share_of_peak = 2e-3;
    constexpr double lift = 1e-4;  // m
    EXPECT_TRUE(holds(Start::valid, Surroundings::passive, [&](const RandomScene& /*scene*/, World& world) {
        const double first = energy_of(world);
        std::vector<double> peaks(world.body_ids().size());
        const auto check = [&] {
            double tolerance = 0;
            for (std::size_t i = 0; i < peaks.size(); ++i) {
                const Body body = world.body(world.body_ids()[i]);
                if (body.fixed) continue;
                peaks[i] = std::max(peaks[i], body.mass * length_squared(body.velocity) / 2);
                tolerance +=
                    share_of_peak * peaks[i] + lift * length(world.settings().gravity * body.mass + body.force);
            }
            for (const SpringId id : world.ids<SpringId>())
                tolerance += lift * (std::abs(world.tension(id)) + lift * world.spring(id).stiffness);
            RC_ASSERT(energy_of(world) - first <= tolerance);
        };
        check();
        run_for(world, duration, check);
    }));
}

TEST_F(AnyScene, LetsNoBodyWithARadiusThroughAWall) {
    const auto property = [](const RandomScene& scene, World& world) {
        run_for(world, duration, [&] {
            for (const auto& [id, body] : scene.start.bodies.parts) {
                if (body.radius == 0 || body.drive) continue;
                const Vec2 now = world.body(id).position;
                for (const Pen& pen : scene.pens) RC_ASSERT(is_within(pen, now) == is_within(pen, body.position));
            }
        });
    };
    EXPECT_TRUE(holds(Start::valid, Surroundings::any, property));
    EXPECT_TRUE(holds(Start::tangled, Surroundings::any, property));
}

TEST_F(AnyScene, KeepsAStringThatWrapsOutOfEveryBody) {
    EXPECT_TRUE(holds(Start::valid, Surroundings::any, [](const RandomScene& /*scene*/, World& world) {
        run_for(world, duration, [&] {
            for (const StringId id : world.string_ids()) {
                const String string = world.string(id);
                if (string.wraps) RC_ASSERT(!cuts_a_body(world, string, 0.01));
            }
        });
    }));
}

// A body that had passed through between two ticks would have the fence go round it another number of times.
TEST_F(AnyScene, LetsNoBodyWithARadiusThroughAFenceOfStrings) {
    EXPECT_TRUE(holds(Start::valid, Surroundings::passive, [](const RandomScene& scene, World& world) {
        const auto laps_round = [&](BodyId id) -> std::optional<long> {
            std::vector<Vec2> corners;
            for (const StringId rail : scene.fence) {
                const String string = world.string(rail);
                if (std::ranges::count(string.over, id, &Wrap::body) > 0) return std::nullopt;
                for (const auto& [from, to] : spans_of(world, string)) corners.insert(corners.end(), {from, to});
            }
            double angle = 0;
            const Vec2 center = world.body(id).position;
            for (std::size_t i = 0; i < corners.size(); ++i)
                angle += angle_between(corners[i] - center, corners[(i + 1) % corners.size()] - center);
            return std::lround(angle / full_turn);
        };
        std::map<BodyId, std::optional<long>> first;
        for (const auto& [id, body] : scene.start.bodies.parts) {
            if (body.radius > 0 && !body.fixed) first[id] = laps_round(id);
        }
        run_for(world, scene.fence.empty() ? 0 : duration, [&] {
            for (const auto& [id, laps] : first) RC_ASSERT(laps_round(id).value_or(laps.value()) == laps.value());
        });
    }));
}

TEST_F(AnyScene, GivesTheSameBitsOnEveryRunWithOrWithoutEvents) {
    EXPECT_TRUE(holds(Start::tangled, Surroundings::any, [](const RandomScene& scene, World& world) {
        World again(scene.start);
        again.report_events(true);
        run_for(world, duration / 2, [&] {
            again.step();
            RC_ASSERT(transcript_of(again) == transcript_of(world));
        });
    }));
}

TEST_F(AnyScene, CarriesOnWithTheSameBitsWhenSavedAndRestored) {
    EXPECT_TRUE(holds(Start::tangled, Surroundings::any, [](const RandomScene& /*scene*/, World& world) {
        run_for(world, *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, 90)) * tick_length);
        World restored(world.save());
        RC_ASSERT(transcript_of(record(restored, 0.5)) == transcript_of(record(world, 0.5)));
        RC_ASSERT(transcript_of(restored) == transcript_of(world));
    }));
}

}  // namespace
}  // namespace tautline::physics
