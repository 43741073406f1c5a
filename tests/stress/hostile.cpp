#include "tests/stress/hostile.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "server/physics/ranges.hpp"
#include "tests/stress/building.hpp"

namespace tautline::stress {
namespace {

constexpr double width = 16;  // m
constexpr double height = 9;
constexpr Vec2 middle{width / 2, height / 2};
constexpr double greatest = physics::ranges::max_acceleration;

/// Adds hard things to a box. `like` is a body to copy, but for its position.
class Yard {
public:
    explicit Yard(std::uint32_t seed = 1) : dice_(seed) {}

    World done() { return std::move(world_); }

    Yard& gravity(Vec2 gravity) {
        world_.set_gravity(gravity);
        return *this;
    }

    /// Side by side from the floor up, and so large that they cover a third of the box.
    Yard& balls(int count, Body like = {}, double speed = 0) {
        const double spacing = std::sqrt(0.7 * width * height / count);
        const int columns = static_cast<int>(width / spacing);
        for (int i = 0; i < count; ++i) {
            like.position = place_in_grid(i, columns, spacing) + Vec2{dice_.between(-0.05, 0.05) * spacing, 0};
            like.position.y = std::min(like.position.y, height - 0.01);
            like.radius = 0.39 * spacing;
            like.velocity = heading() * speed;
            add(like);
        }
        return *this;
    }

    /// Within `spread` (m) of one spot, with radii up to `ratio` times that of `like`.
    Yard& crowd(int count, const Body& like = {}, double spread = 0, double ratio = 1, double speed = 0) {
        for (int i = 0; i < count; ++i) {
            Body body = like;
            body.position = middle + heading() * dice_.between(0, spread);
            body.velocity = heading() * speed;
            body.radius *= by_scale(1, ratio);
            add(body);
        }
        return *this;
    }

    Yard& rope(int beads, Body like) {
        const double link = 14.0 / beads;
        for (int i = 0; i < beads; ++i) {
            like.position = {1 + link * i, 5};
            add(like);
            if (i > 0) world_.add(String{bodies_.end()[-2], bodies_.back(), link});
        }
        return *this;
    }

    /// Each is an island, with many strings on one light ring.
    Yard& chandeliers(int count, int weights) {
        const double spacing = std::sqrt(0.4 * width * height / count);
        for (int i = 0; i < count; ++i) {
            const Vec2 at = place_in_grid(i, static_cast<int>(width / spacing), spacing);
            const double reach = 0.25 * spacing;
            const BodyId ring = tie(world_, anchor(world_, at + Vec2{0, reach / 3}),
                                    {.position = at, .radius = reach / 60, .mass = 0.1}, reach / 3);
            for (int j = 0; j < weights; ++j)
                tie(world_, ring, {.position = at + polar(reach, 0.03 + turn * j / weights), .radius = reach / 30},
                    reach);
        }
        return *this;
    }

    /// From one of the first `hubs` bodies to any other, and `slack` times as long as those are apart.
    Yard& strings(int count, std::size_t hubs, double slack, double restitution = 0) {
        for (int i = 0; i < count && bodies_.size() > 1; ++i) {
            const std::size_t a = pick(std::min(hubs, bodies_.size()));
            const std::size_t b = (a + 1 + pick(bodies_.size() - 1)) % bodies_.size();
            const double apart = length(world_.body(bodies_[a]).position - world_.body(bodies_[b]).position);
            world_.add(String{bodies_[a], bodies_[b], std::max(apart * slack, 1e-3), restitution});
        }
        return *this;
    }

    /// Makes every string so far into what `replace(string)` gives.
    template <class Replace>
    Yard& for_strings(Replace replace) {
        for (const StringId id : std::vector(world_.string_ids().begin(), world_.string_ids().end())) {
            world_.add(replace(world_.string(id)));
            world_.remove(id);
        }
        return *this;
    }

    /// Each `length` (m) long, about a point within `spread` (m) of `center`, and within `fan` (rad) of `angle`.
    Yard& walls(int count, double length, Vec2 center, double spread, double angle = 0, double fan = turn) {
        for (int i = 0; i < count; ++i) {
            const Vec2 at = center + heading() * dice_.between(0, spread);
            const Vec2 half = polar(length / 2, angle + dice_.between(0, fan));
            world_.add(Wall{at - half, at + half});
        }
        return *this;
    }

    Yard& zones(int count, double spread) {
        for (int i = 0; i < count; ++i)
            world_.add(physics::Zone{physics::Circle{middle + heading() * dice_.between(0, spread), 3}});
        return *this;
    }

    Yard& push(double speed) {
        const BodyId id = bodies_[bodies_.size() / 2];
        world_.apply_impulse(id, polar(speed * world_.body(id).mass, 0.4));
        return *this;
    }

    Yard& run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) world_.step();
        return *this;
    }

    /// One of the above, with about `parts` parts.
    void anything(int parts) {
        const double speed = sometimes(0.5, 1, 3e4);
        const double spread = sometimes(0.8, 1e-3, 4.4);
        const auto some = [&](double most) { return static_cast<int>(by_scale(1, most)); };
        switch (pick(10)) {
            case 0:
            case 1:
                balls(parts, any_body(), speed);
                break;
            case 2:
            case 3:
                crowd(parts, any_body(), spread, by_scale(1, 300), speed);
                break;
            case 4:
                rope(parts / 2 + 2, any_body());
                break;
            case 5:
                chandeliers(parts / 40 + 1, 19);
                break;
            case 6:
                crowd(some(parts) + 1, any_body(), spread, 1, speed);
                strings(parts, static_cast<std::size_t>(some(10.0 * parts)), dice_.between(0.5, 1.5), restitution());
                break;
            case 7:
                walls(parts, by_scale(0.01, 1000), middle, 2 * spread, dice_.between(0, turn), sometimes(0.7, 1e-3, 9));
                break;
            case 8:
                zones(std::min(parts, 250), spread);
                break;
            default:
                crowd(some(30), any_body(), spread, 300, speed);
        }
    }

    void any_gravity() {
        if (dice_.chance(0.6)) gravity(heading() * sometimes(0.7, 10, 0.99 * greatest));
    }

private:
    void add(const Body& body) { bodies_.push_back(world_.add(body)); }
    Vec2 heading() { return polar(1, dice_.between(0, turn)); }
    std::size_t pick(std::size_t count) {
        return static_cast<std::size_t>(dice_.between(0, static_cast<double>(count)));
    }
    double restitution() { return std::clamp(dice_.between(-0.3, 1.5), 0.0, 1.0); }

    /// As likely in one tenfold range as in another.
    double by_scale(double low, double high) {
        double root = high / low;
        for (int i = 0; i < 12; ++i) {
            root = std::sqrt(root);
            if (dice_.chance(0.5)) low *= root;
        }
        return low;
    }
    double sometimes(double share, double low, double high) { return dice_.chance(share) ? by_scale(low, high) : 0; }

    Body any_body() {
        Body body{.radius = by_scale(1e-3, 20),
                  .mass = by_scale(1e-4, 1e6),
                  .fixed = dice_.chance(0.1),
                  .restitution = restitution(),
                  .friction = sometimes(0.5, 0.01, 100),
                  .drag = sometimes(0.15, 0.1, 1000),
                  .deceleration = sometimes(0.1, 0.1, 1e4)};
        body.force = heading();
        body.force = body.force * body.mass * sometimes(0.2, 1, 0.99 * greatest);
        return body;
    }

    Dice dice_;
    World world_ = box_world(width, height);
    std::vector<BodyId> bodies_;
};

constexpr Body elastic{.restitution = 1};
constexpr Body dead{.restitution = 0, .friction = 0.5};

String wrapping(String string) {
    string.wraps = true;
    return string;
}

physics::Rod rod(const String& like) { return {like.a, like.b, like.length}; }

physics::Spring stiffest_spring(const String& like) {
    return {like.a, like.b, like.length, keys::Spring::stiffness.max};
}

constexpr auto hostile = std::to_array<HostileScene>({
    {"few_on_one_spot", [](int n) { return Yard().crowd(n).done(); }, 300},
    {"many_on_one_spot", [](int n) { return Yard().crowd(n).done(); }, 3000},
    {"grains_on_one_spot", [](int n) { return Yard().crowd(n, {.radius = 0.05}).done(); }, 3000},
    {"all_sizes_on_one_spot", [](int n) { return Yard().crowd(n, {.radius = 1e-3}, 0.1, 1e6).done(); }, 3000},
    {"fat_rope", [](int n) { return Yard().rope(n, {}).done(); }, 10'000},
    {"two_fatter_ropes", [](int n) { return Yard().rope(n, {.radius = 20}).rope(n, {.radius = 20}).done(); }, 10'000},
    {"greatest_gravity", [](int n) { return Yard().balls(n).gravity({0, -greatest}).done(); }, 1500},
    {"greatest_force",
     [](int n) { return Yard().balls(n).crowd(1, {.mass = 1e3, .force = {0, -1e3 * greatest}}).done(); }, 1500},
    {"push_in_a_pile", [](int n) { return Yard().balls(n).run(60).push(1e4).done(); }, 1500},
    {"push_in_a_gas", [](int n) { return Yard().gravity({}).balls(n, elastic, 3).push(1e4).done(); }, 1500},
    {"fastest_gas", [](int n) { return Yard().gravity({}).balls(n, elastic, 1e4).done(); }, 1500},
    {"giant_ball", [](int n) { return Yard().balls(n).crowd(1, {.radius = 20}).done(); }, 1500},
    {"giant_balls", [](int n) { return Yard().balls(n).crowd(12, {.radius = 4}, 1).done(); }, 1500},
    {"crossing_walls", [](int n) { return Yard().balls(30).walls(n, 18, middle, 4).done(); }, 15'000},
    {"crossing_walls_on_a_pile", [](int n) { return Yard().balls(n, dead).run(2).walls(n, 18, middle, 4).done(); },
     15'000},
    {"walls_at_one_joint", [](int n) { return Yard().balls(30).walls(n, 2e-4, middle, 0).done(); }, 15'000},
    {"long_slanting_walls", [](int n) { return Yard().balls(n).walls(n, 1000, {-20, 20}, 5, 0.8, 0).done(); }, 15'000},
    {"pegs_on_one_spot", [](int n) { return Yard().crowd(n, {.fixed = true}).balls(n).done(); }, 3000},
    {"strings_on_one_body", [](int n) { return Yard().balls(n, {}, 5).strings(n, 1, 1, 1).done(); }, 10'000},
    {"strings_between_two", [](int n) { return Yard().crowd(2, {}, 3, 1, 5).strings(n, 1, 1, 1).done(); }, 50'000},
    {"tangle", [](int n) { return Yard().balls(n, {}, 5).strings(4 * n, n, 1).done(); }, 1100},
    {"chandeliers", [](int n) { return Yard().chandeliers(n / 60, 60).done(); }, 6000},
    {"zones_over_a_gas", [](int n) { return Yard().gravity({}).balls(n, elastic, 30).zones(1000, 0.1).done(); }, 3000},
    {"tangle_that_wraps", [](int n) { return Yard().balls(n, {}, 5).strings(n, n, 1.2).for_strings(wrapping).done(); },
     1100},
    {"one_string_in_a_fast_gas",
     [](int n) { return Yard().gravity({}).balls(n, elastic, 300).strings(1, 1, 50).for_strings(wrapping).done(); },
     1500},
    {"tangle_of_rods", [](int n) { return Yard().balls(n, {}, 5).strings(4 * n, n, 1).for_strings(rod).done(); }, 1100},
    {"tangle_of_springs",
     [](int n) { return Yard().balls(n, {}, 5).strings(4 * n, n, 1).for_strings(stiffest_spring).done(); }, 1100},
    {"drives_in_a_pile",
     [](int n) {
         return Yard().balls(n).crowd(20, {.fixed = true, .drive = {{.frequency = 100, .sine = {0.002, 0}}}}, 4).done();
     },
     1500},
    // The worst that a search has found.
    {"seed_1129", [](int n) { return random_hostile_scene(1129, n); }, 10'000},
    {"seed_1142", [](int n) { return random_hostile_scene(1142, n); }, 10'000},
});

}  // namespace

std::span<const HostileScene> hostile_scenes() { return hostile; }

World random_hostile_scene(std::uint32_t seed, int parts) {
    Yard yard(seed);
    yard.any_gravity();
    const int things = 1 + static_cast<int>(seed % 4);
    for (int i = 0; i < things; ++i) yard.anything(parts / things);
    return yard.done();
}

std::size_t count_parts(const World& world) {
    std::size_t parts = 0;
    physics::for_each_kind([&]<class Id>(Id) { parts += world.count<Id>(); });
    return parts;
}

}  // namespace tautline::stress
