#include "tests/physics/random_scene.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/physics/laboratory.hpp"
#include "tests/physics/route_shape.hpp"

namespace tautline::physics {
namespace {

constexpr double half_width = 2;  // m; bodies start in a square this far from the origin.
constexpr Pen outer_pen{{{-6, -1.5}, {1, -4.5}, {4, 12}}};

/// Draws the numbers of one part. Each part has its own seed, so that RapidCheck shrinks a scene by dropping parts.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    // The standard fixes an engine's numbers but not a distribution's.
    double between(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) / 0x1p32; }
    double magnitude(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
    bool chance(double share) { return between(0, 1) < share; }
    double sometimes(double share, double high) { return chance(share) ? between(0, high) : 0; }
    Vec2 place() { return {between(-half_width, half_width), between(-half_width, half_width)}; }

    /// The ends of the range are where formulas break.
    double restitution() { return std::clamp(between(-0.3, 1.4), 0.0, 1.0); }

    Vec2 heading() {
        if (chance(0.25)) return one_of(std::array<Vec2, 4>{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}});
        return polar(1, between(0, 2 * pi));
    }

    Vec2 vector(double low, double high) {
        const double size = magnitude(low, high);
        return heading() * size;
    }

    template <class List>
    typename List::value_type one_of(const List& list) {
        return list[engine_() % list.size()];
    }

private:
    std::mt19937 engine_;
};

double distance_to(const Wall& wall, Vec2 point) {
    const Vec2 along = wall.b - wall.a;
    return length(wall.a + along * std::clamp(dot(point - wall.a, along) / length_squared(along), 0.0, 1.0) - point);
}

class SceneMaker {
public:
    SceneMaker(Start start, Surroundings surroundings)
        : valid_(start == Start::valid),
          surrounded_(surroundings != Surroundings::none),
          powered_(surroundings == Surroundings::any) {}

    void add_surroundings(Dice dice) {
        has_mechanisms_ = dice.chance(2.0 / 3);
        powered_ = powered_ && has_mechanisms_ && dice.chance(0.5);
        world_.set_gravity({});
        if (!surrounded_) return;
        if (dice.chance(0.8)) world_.set_gravity(dice.chance(0.7) ? Settings{}.gravity : dice.vector(0.1, 30));
        add_pen(outer_pen, dice);
        while (dice.chance(0.4)) add_pen({dice.place(), dice.place(), dice.place()}, dice);
        while (dice.chance(0.6)) add_wall({dice.place(), dice.place()}, dice);
        if (!has_mechanisms_) return;
        while (dice.chance(0.3)) add_arc(dice);
        if (dice.chance(0.4)) add_fence(dice);
    }

    void add_body(Dice dice) {
        Body body{.position = dice.place(),
                  .velocity = dice.chance(0.3) ? Vec2{} : dice.vector(0.01, dice.chance(0.1) ? 200 : 10),
                  .radius = dice.chance(0.1) ? 0 : dice.magnitude(0.03, 0.5),
                  .mass = dice.magnitude(0.01, 100),
                  .fixed = surrounded_ && dice.chance(0.15),
                  .restitution = dice.restitution(),
                  .friction = dice.sometimes(0.4, 1)};
        if (surrounded_) {
            body.drag = dice.sometimes(0.1, 3);
            body.deceleration = dice.sometimes(0.1, 3);
            if (dice.chance(0.1)) body.force = dice.vector(0.1, 30) * body.mass;
            if (powered_ && body.fixed && dice.chance(0.5))
                body.drive = {dice.magnitude(0.2, 5), dice.vector(0.01, 0.3),
                              dice.chance(0.5) ? Vec2{} : dice.vector(0.01, 0.3)};
        }
        if (!world_.body_ids().empty() && dice.chance(0.3)) {
            const Body neighbour = world_.body(dice.one_of(world_.body_ids()));
            const double distance = !valid_ && dice.chance(0.3) ? 0 : neighbour.radius + body.radius;
            body.position = neighbour.position + dice.heading() * distance;
        }
        if (is_within(outer_pen, body.position) && (!valid_ || has_room_for(body))) world_.add(body);
    }

    void add_string(Dice dice) {
        if (world_.body_ids().empty()) return;
        String string{dice.one_of(world_.body_ids()), dice.one_of(world_.body_ids()), 0, dice.restitution()};
        if (string.a == string.b) return;
        if (dice.chance(0.15)) string.offset_a = dice.vector(0.01, 0.2);
        const double kind = has_mechanisms_ ? dice.between(0, 1) : 1;
        const double distance = route_length(string, circles_of(world_));
        const double slack = dice.chance(0.5) ? 1 : dice.between(valid_ ? 1 : 0.2, 1.5);
        if (kind < 0.2) {
            if (distance > 0.05) world_.add(Rod{string.a, string.b, distance * (valid_ ? 1 : slack), string.offset_a});
        } else if (kind < 0.4) {
            const double mass = std::min(world_.body(string.a).mass, world_.body(string.b).mass);
            const double stiffness = mass * dice.magnitude(1, slack == 1 ? 1e6 : 300);
            world_.add(Spring{string.a, string.b, std::max(distance * slack, 0.05), stiffness,
                              mass * dice.sometimes(0.4, 10), string.offset_a});
        } else {
            if (kind < 0.85) route(string, dice);
            string.length = std::max(route_length(string, circles_of(world_)) * slack, 0.05);
            if (powered_ && dice.chance(0.2))
                string.reel = {string.length * dice.between(0.5, 1.5), dice.magnitude(0.1, 3)};
            if (!valid_ || !string.wraps || !cuts_a_body(world_, string, 0)) world_.add(string);
        }
    }

    [[nodiscard]] RandomScene scene() const { return {world_.save(), pens_, fence_}; }

private:
    void add_wall(Wall wall, Dice& dice) {
        wall.restitution = dice.chance(0.7) ? 1 : dice.restitution();
        if (length(wall.b - wall.a) > 1e-3) world_.add(wall);
    }

    void add_arc(Dice& dice) {
        const Vec2 center = dice.place();
        const double radius = dice.magnitude(0.2, 2);
        const double start = dice.between(0, 6);
        const double sweep = dice.between(0.3, 6);
        const auto at = [&](double share) { return center + polar(radius, start + sweep * share); };
        rings_.push_back({center, radius});
        add_wall({.a = at(0), .b = at(1), .through = at(0.5)}, dice);
    }

    void add_fence(Dice& dice) {
        std::array<BodyId, 3> posts{};
        const double start = dice.between(0, 6);
        for (std::size_t i = 0; i < posts.size(); ++i)
            posts[i] = world_.add(
                Body{.position = polar(1.4, start + 2.1 * static_cast<double>(i)), .radius = 0.05, .fixed = true});
        for (std::size_t i = 0; i < posts.size(); ++i) {
            String string{
                .a = posts[i], .b = posts[(i + 1) % posts.size()], .restitution = dice.restitution(), .wraps = true};
            string.length = route_length(string, circles_of(world_)) * (1 + dice.sometimes(0.7, 0.2));
            fence_.push_back(world_.add(string));
        }
    }

    void route(String& string, Dice& dice) const {
        std::vector<WrittenWrap> over;
        while (dice.chance(0.4)) {
            const BodyId body = dice.one_of(world_.body_ids());
            if (body == string.a || body == string.b || (!over.empty() && over.back().body == body)) continue;
            over.push_back({body});
            if (dice.chance(0.3))
                over.back() = {body, dice.chance(0.5) ? Turn::cw : Turn::ccw, dice.chance(0.3) ? 1U : 0U};
        }
        string.over = read_wraps(string, over, circles_of(world_));
        string.wraps = dice.chance(0.8);
    }

    void add_pen(const Pen& pen, Dice& dice) {
        pens_.push_back(pen);
        for (std::size_t i = 0; i < pen.size(); ++i) add_wall({pen[i], pen[(i + 1) % pen.size()]}, dice);
    }

    [[nodiscard]] bool has_room_for(const Body& body) const {
        constexpr double rounding = 1e-14;  // m; bodies may be placed touching.
        const auto overlaps = [&](BodyId id) {
            const Body other = world_.body(id);
            return other.radius > 0 && length(other.position - body.position) < other.radius + body.radius - rounding;
        };
        const auto cuts = [&](WallId id) {
            return !world_.wall(id).through && distance_to(world_.wall(id), body.position) < body.radius;
        };
        const auto is_on = [&](const Circle& ring) {
            return std::abs(length(body.position - ring.center) - ring.radius) < body.radius;
        };
        const auto fences_off = [&](StringId id) {
            const String string = world_.string(id);
            return distance_to({world_.body(string.a).position, world_.body(string.b).position}, body.position) <
                   body.radius;
        };
        return body.radius == 0 ||
               (std::ranges::none_of(world_.body_ids(), overlaps) && std::ranges::none_of(world_.wall_ids(), cuts) &&
                std::ranges::none_of(rings_, is_on) && std::ranges::none_of(fence_, fences_off));
    }

    bool valid_;
    bool surrounded_;
    bool powered_;
    bool has_mechanisms_ = false;
    World world_;
    std::vector<Pen> pens_;
    std::vector<Circle> rings_;  // That the arcs are parts of.
    std::vector<StringId> fence_;
};

std::ostream& operator<<(std::ostream& out, Vec2 vector) { return out << '[' << vector.x << ", " << vector.y << ']'; }

}  // namespace

bool is_within(const Pen& pen, Vec2 point) {
    const auto is_left_of = [&](Vec2 from, Vec2 to) { return cross(to - from, point - from) > 0; };
    const bool side = is_left_of(pen[0], pen[1]);
    return is_left_of(pen[1], pen[2]) == side && is_left_of(pen[2], pen[0]) == side;
}

std::ostream& operator<<(std::ostream& out, const RandomScene& scene) {
    const World world(scene.start);
    const auto begin_tie = [&](const auto& tie) -> std::ostream& {
        return out << R"({"a": "b)" << number(tie.a) << R"(", "b": "b)" << number(tie.b) << R"(", "length": )"
                   << tie.length << R"(, "offset_a": )" << tie.offset_a;
    };
    out.precision(17);
    out << std::boolalpha << R"({"gravity": )" << scene.start.settings.gravity << ",\n\"bodies\": [\n";
    for (const auto& [id, body] : scene.start.bodies.parts) {
        out << R"({"name": "b)" << number(id) << R"(", "position": )" << body.position << R"(, "velocity": )"
            << body.velocity << R"(, "radius": )" << body.radius << R"(, "mass": )" << body.mass << R"(, "fixed": )"
            << body.fixed << R"(, "restitution": )" << body.restitution << R"(, "friction": )" << body.friction
            << R"(, "drag": )" << body.drag << R"(, "deceleration": )" << body.deceleration << R"(, "force": )"
            << body.force;
        if (const auto& drive = body.drive) {
            out << R"(, "drive": {"frequency": )" << drive->frequency << R"(, "sine": )" << drive->sine
                << R"(, "cosine": )" << drive->cosine << '}';
        }
        out << "},\n";
    }
    out << "],\n\"strings\": [\n";
    for (const auto& [id, string] : scene.start.strings.parts) {
        begin_tie(string) << R"(, "restitution": )" << string.restitution << R"(, "wraps": )" << string.wraps
                          << R"(, "over": [)";
        for (const WrittenWrap& wrap : write_wraps(string, circles_of(world))) {
            out << R"({"body": "b)" << number(wrap.body) << R"(", "turn": ")" << (wrap.turn == Turn::cw ? "cw" : "ccw")
                << R"(", "laps": )" << wrap.laps << "},";
        }
        out << ']';
        if (string.reel)
            out << R"(, "reel": {"to": )" << string.reel->to << R"(, "speed": )" << string.reel->speed << '}';
        out << "},\n";
    }
    out << "],\n\"rods\": [\n";
    for (const auto& [id, rod] : scene.start.rods.parts) begin_tie(rod) << "},\n";
    out << "],\n\"springs\": [\n";
    for (const auto& [id, spring] : scene.start.springs.parts)
        begin_tie(spring) << R"(, "stiffness": )" << spring.stiffness << R"(, "damping": )" << spring.damping << "},\n";
    out << "],\n\"walls\": [\n";
    for (const auto& [id, wall] : scene.start.walls.parts) {
        out << R"({"a": )" << wall.a << R"(, "b": )" << wall.b << R"(, "restitution": )" << wall.restitution;
        if (wall.through) out << R"(, "through": )" << *wall.through;
        out << "},\n";
    }
    return out << "]}";
}

rc::Gen<RandomScene> random_scenes(Start start, Surroundings surroundings) {
    using Seeds = std::vector<std::uint32_t>;
    const auto seed = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()));
    const auto make = [=](std::uint32_t setting, const Seeds& bodies, const Seeds& strings) {
        SceneMaker maker(start, surroundings);
        maker.add_surroundings(Dice(setting));
        for (const std::uint32_t body : bodies) maker.add_body(Dice(body));
        for (const std::uint32_t string : strings) maker.add_string(Dice(string));
        return maker.scene();
    };
    return rc::gen::apply(make, seed, rc::gen::scale(0.3, rc::gen::container<Seeds>(seed)),
                          rc::gen::scale(0.15, rc::gen::container<Seeds>(seed)));
}

}  // namespace tautline::physics
