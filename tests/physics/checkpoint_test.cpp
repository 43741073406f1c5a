#include "tests/physics/laboratory.hpp"
#include "tests/physics/transcript.hpp"

namespace tautline::physics {
namespace {

World busy_world_after(double seconds) {
    World world;
    add_busy_box(world, {0, 0});
    run_for(world, seconds);
    return world;
}

Checkpoint with_solver_block(std::vector<std::byte> block, Checkpoint checkpoint) {
    checkpoint.solver = std::move(block);
    return checkpoint;
}

/// True if the world is the same as one restored with no solver block at all.
bool drops_its_solver_block(const Checkpoint& checkpoint) {
    return World(checkpoint).save() == World(with_solver_block({}, checkpoint)).save();
}

TEST(Checkpoint, ARestoredWorldCarriesOnWithTheSameBitsAndEvents) {
    World world = busy_world_after(0);
    for (int stage = 0; stage < 12; ++stage) {  // Through the fall, the bouncing and the settling.
        const Checkpoint saved = world.save();
        World restored(saved);
        EXPECT_TRUE(restored.save() == saved);
        EXPECT_TRUE(transcript_of(record(restored, 0.4)) == transcript_of(record(world, 0.4))) << world.time();
        EXPECT_TRUE(transcript_of(restored) == transcript_of(world)) << world.time();
    }
}

TEST(Checkpoint, MayBeTakenStraightAfterEdits) {
    World world = busy_world_after(1);
    world.remove(world.body_ids()[2]);
    world.remove(world.wall_ids()[1]);
    world.apply_impulse(world.body_ids()[0], {1, 2});
    world.set_length(world.string_ids()[0], 0.3);
    World restored(world.save());
    run_for(world, 1);
    run_for(restored, 1);
    EXPECT_TRUE(transcript_of(restored) == transcript_of(world));
}

TEST(Checkpoint, KeepsTheSettingsTheTickAndSleep) {
    const Settings settings{.gravity = {0, -1.6}, .tick_rate = 25, .bounds = Box{{-5, -5}, {5, 5}}};
    World world(settings);
    hang(world, {0, 0}, ball({0, -1}), 1);
    run_for(world, 4);
    const World restored(world.save());
    EXPECT_EQ(restored.settings(), settings);
    EXPECT_EQ(restored.tick(), 100);
    EXPECT_TRUE(restored.at_rest());
}

TEST(Checkpoint, ADamagedSolverBlockIsDropped) {
    const Checkpoint saved = busy_world_after(1).save();
    ASSERT_FALSE(drops_its_solver_block(saved));
    const std::size_t size = saved.solver.size();
    for (std::size_t place = 0; place < size; place += place < 64 ? 1 : 13) {  // Every byte of the header.
        Checkpoint flipped = saved;
        flipped.solver[place] ^= std::byte{1} << (place % 8);
        EXPECT_TRUE(drops_its_solver_block(flipped)) << "a bit flipped in byte " << place;
    }
    for (const std::size_t wrong_size : {std::size_t{1}, size / 2, size - 1, size + 1}) {
        Checkpoint resized = saved;
        resized.solver.resize(wrong_size);
        EXPECT_TRUE(drops_its_solver_block(resized)) << wrong_size << " of " << size << " bytes";
    }
}

TEST(Checkpoint, TheSolverBlockOfAWorldWithOtherPartsIsDropped) {
    World world = busy_world_after(1);
    const Checkpoint earlier = world.save();
    world.remove(world.body_ids()[0]);
    EXPECT_TRUE(drops_its_solver_block(with_solver_block(earlier.solver, world.save())));
    world.add(ball({1, 3}));
    EXPECT_TRUE(drops_its_solver_block(with_solver_block(earlier.solver, world.save())));
}

TEST(Checkpoint, TheSolverBlockOfASleepingTwinDoesNotFreezeABodyInTheAir) {
    World resting;
    resting.add(ground);
    const BodyId id = resting.add(ball({0, 0.1}));
    run_for(resting, 2);
    Checkpoint lifted = resting.save();
    lifted.bodies.parts[0].second.position = {0, 10};
    World world(lifted);
    run_for(world, 1);
    EXPECT_THAT(world.body(id).position, IsNear({0, 10 - g / 2}, 1e-9));
}

TEST(Checkpoint, WithoutItsSolverBlockAPendulumSwingsOn) {
    World world;
    const BodyId bob = hang(world, {0, 0}, ball(polar(1, -0.5)), 1).bob;
    run_for(world, 1);
    World restored(with_solver_block({}, world.save()));
    run_for(world, 1);
    run_for(restored, 1);
    EXPECT_THAT(restored.body(bob).position, IsNear(world.body(bob).position, 1e-3));
}

TEST(Checkpoint, PlainStateThatNoWorldCouldHoldIsRefused) {
    const Checkpoint saved = busy_world_after(0).save();
    Checkpoint massless = saved;
    massless.bodies.parts[0].second.mass = 0;
    EXPECT_THROW(World{massless}, WorldError);

    Checkpoint repeated_id = saved;
    repeated_id.bodies.parts[1].first = repeated_id.bodies.parts[0].first;
    EXPECT_THROW(World{repeated_id}, WorldError);

    Checkpoint loose_end = saved;
    loose_end.bodies.parts.pop_back();
    EXPECT_THROW(World{loose_end}, WorldError);
}

}  // namespace
}  // namespace tautline::physics
