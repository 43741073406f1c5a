// Contacts on a chain are solved with it in one go. A wrong matrix would show in a world only as more sweeps.

#include <array>
#include <limits>
#include <vector>

#include <gtest/gtest.h>

#include "server/physics/island/links/links.hpp"
#include "server/physics/solver/chain_contacts.hpp"
#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

constexpr double substep = 1e-4;  // s; too short for any side damping.

/// Two kinked chains of three beads hang from the ground: points 1 to 3, and 4 to 6. All are falling.
class TwoChains : public testing::Test {
protected:
    TwoChains() {
        rows.reset(masses.size(), nullptr, section_laws, std::numeric_limits<int>::max());
        rows.allocate_points();
        for (std::uint32_t point = 1; point < masses.size(); ++point) {
            rows.inverse_masses[point] = 1 / masses[point];
            rows.velocities[point] = {point <= 3 ? 0.3 : -0.2, -1};
            rows.total_mass += masses[point];
            add(rows.strings(), point % 3 == 1 ? 0 : point - 1, point, polar(1, pi / 2 + 0.3 * std::sin(2.0 * point)));
        }
        rows.chains.assign(1, {0, 3});
        rows.chains.push_back({3, 3});
        rows.string_count = 6;
    }

    static RowRef add(Section& section, std::uint32_t a, std::uint32_t b, Vec2 normal, double friction = 0) {
        const RowRef row = section[section.add(a, b)];
        row.set_normal(normal);
        row[&RowBlock::target] = 0;
        row[&RowBlock::friction] = friction;
        row.block.near |= 1U << row.lane;
        return row;
    }

    /// The conditions of Solver, and Newton's second law.
    void expect_a_solution() {
        const std::vector<Vec2> before = rows.velocities;
        ChainSolver chains;
        chains.prepare(rows);
        double budget = 1e6;
        ASSERT_TRUE(ChainContacts(chains).solve(rows, substep, 1e-10, budget).has_value());

        std::array<Vec2, 7> pushes{};
        rows.for_each_row([&](const RowRef& row, const RowLaw&) {
            const double impulse = row[&RowBlock::impulse];
            const double opening =
                dot(row.normal(), rows.velocities[row.b()] - rows.velocities[row.a()]) - row[&RowBlock::target];
            EXPECT_GE(impulse, 0);
            EXPECT_GE(opening, -1e-9);
            EXPECT_NEAR(impulse * opening, 0, 1e-9);
            EXPECT_LE(std::abs(row[&RowBlock::side_impulse]), row[&RowBlock::friction] * impulse + 1e-9);
            const Vec2 push = row.normal() * impulse + perpendicular(row.normal()) * row[&RowBlock::side_impulse];
            pushes.at(row.a()) -= push;
            pushes.at(row.b()) += push;
        });
        for (std::size_t point = 1; point < masses.size(); ++point)
            EXPECT_THAT((rows.velocities[point] - before[point]) * masses.at(point), IsNear(pushes.at(point), 1e-9));
    }

    static constexpr std::array<double, 7> masses{0, 1, 2, 10, 3, 1, 5};
    Rows rows;
};

TEST_F(TwoChains, PressOnEachOtherAtTheirEnds) {
    const RowRef contact = add(rows.contacts(0), 3, 6, polar(1, 0.2));
    expect_a_solution();
    EXPECT_GT(contact[&RowBlock::impulse], 0);
}

TEST_F(TwoChains, RubInSeveralPlacesAndOnTheGround) {
    add(rows.contacts(0), 1, 5, polar(1, -0.3), 0.2);
    const RowRef ends = add(rows.contacts(0), 3, 6, polar(1, 0.2), 0.2);
    add(rows.contacts(0), 0, 4, polar(1, 0.1));
    expect_a_solution();
    EXPECT_GT(ends[&RowBlock::impulse], 0);
    EXPECT_LT(ends[&RowBlock::side_impulse] * cross(ends.normal(), rows.velocities[6] - rows.velocities[3]), 0);
}

TEST_F(TwoChains, OneGoesSlackWhereItsEndIsHeldUp) {
    add(rows.contacts(0), 0, 3, {0, 1})[&RowBlock::target] = 0.5;
    expect_a_solution();
    EXPECT_EQ(rows.strings()[2][&RowBlock::impulse], 0);
    EXPECT_NEAR(rows.velocities[3].y, 0.5, 1e-9);
}

}  // namespace
}  // namespace tautline::physics
