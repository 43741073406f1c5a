// Generated from the .proto files by `./dev generate`. Do not edit.
// clang-format off
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <tautline/anchor.hpp>
#include <tautline/groups.hpp>
#include <tautline/wrap.hpp>
#include "common/key.hpp"

namespace tautline::keys {

struct Box {
    static constexpr Key<Vec2> min{.name = "min", .is_required = true, .unit = "m", .min = -1000000, .max = 1000000};
    static constexpr Key<Vec2> max{.name = "max", .is_required = true, .unit = "m", .min = -1000000, .max = 1000000};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        visit(min, parts.min...);
        visit(max, parts.max...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}
};

struct Circle {
    static constexpr Key<Vec2> center{.name = "center", .is_required = true, .unit = "m", .min = -1000000, .max = 1000000};
    static constexpr Key<double> radius{.name = "radius", .is_required = true, .unit = "m", .min = 0.0001, .max = 1000000};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        visit(center, parts.center...);
        visit(radius, parts.radius...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}
};

struct Drive {
    static constexpr Key<double> frequency{.name = "frequency", .is_required = true, .unit = "Hz", .min = 0.0001, .max = 1000};
    static constexpr Key<Vec2> sine{.name = "sine", .unit = "m", .max_size = 10000, .usual = Vec2{0, 0}};
    static constexpr Key<Vec2> cosine{.name = "cosine", .unit = "m", .max_size = 10000, .usual = Vec2{0, 0}};
    static constexpr Key<double> phase{.name = "phase", .unit = "rad", .min = 0, .max = 6.2832, .usual = 0};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        visit(frequency, parts.frequency...);
        visit(sine, parts.sine...);
        visit(cosine, parts.cosine...);
        if constexpr ((requires { parts.phase; } && ...)) visit(phase, parts.phase...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}
};

struct Body {
    static constexpr Key<NoValue> name{.name = "name", .min = 1, .max = 100};
    static constexpr Key<NoValue> color{.name = "color"};
    static constexpr Key<Vec2> position{.name = "position", .is_required = true, .unit = "m", .min = -1000000, .max = 1000000};
    static constexpr Key<Vec2> velocity{.name = "velocity", .unit = "m/s", .max_size = 100000, .usual = Vec2{0, 0}};
    static constexpr Key<double> radius{.name = "radius", .unit = "m", .min = 0.0001, .max = 10000, .or_zero = true, .usual = 0.5};
    static constexpr Key<double> mass{.name = "mass", .unit = "kg", .min = 1e-09, .max = 1000000000000.0, .usual = 1};
    static constexpr Key<bool> fixed{.name = "fixed", .usual = false};
    static constexpr Key<double> restitution{.name = "restitution", .min = 0, .max = 1, .usual = 0.5};
    static constexpr Key<double> friction{.name = "friction", .min = 0, .max = 100, .usual = 0};
    static constexpr Key<double> drag{.name = "drag", .unit = "1/s", .min = 0, .max = 1000, .usual = 0};
    static constexpr Key<double> deceleration{.name = "deceleration", .unit = "m/s^2", .min = 0, .max = 1000000, .usual = 0};
    static constexpr Key<Vec2> force{.name = "force", .unit = "N", .usual = Vec2{0, 0}};
    static constexpr Key<NoValue> drive{.name = "drive"};
    static constexpr Key<std::size_t> group{.name = "group", .min = 0, .max = 31, .usual = 0};
    static constexpr Key<Groups> passes{.name = "passes", .usual = Groups{}};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        if constexpr ((requires { parts.position; } && ...)) visit(position, parts.position...);
        if constexpr ((requires { parts.velocity; } && ...)) visit(velocity, parts.velocity...);
        visit(radius, parts.radius...);
        visit(mass, parts.mass...);
        visit(fixed, parts.fixed...);
        visit(restitution, parts.restitution...);
        visit(friction, parts.friction...);
        visit(drag, parts.drag...);
        visit(deceleration, parts.deceleration...);
        visit(force, parts.force...);
        visit(group, parts.group...);
        visit(passes, parts.passes...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& visit, Parts&... parts) {
        visit(drive, Drive{}, parts.drive...);
    }
};

struct Wrap {
    static constexpr Key<BodyId> body{.name = "body", .is_required = true};
    static constexpr Key<Turn> turn{.name = "turn"};
    static constexpr Key<std::size_t> laps{.name = "laps", .min = 0, .max = 1000000000.0, .usual = 0};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        visit(body, parts.body...);
        visit(turn, parts.turn...);
        visit(laps, parts.laps...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}

    /// As a file gives them.
    struct Written {
        std::string body{};
        std::optional<Turn> turn{};  ///< Without it, the side that gives the shorter string.
        std::size_t laps = 0;
    };
};

struct Reel {
    static constexpr Key<double> to{.name = "to", .is_required = true, .unit = "m", .min = 0.0001, .max = 1000000};
    static constexpr Key<double> speed{.name = "speed", .is_required = true, .unit = "m/s", .min = 1e-06, .max = 1000};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        visit(to, parts.to...);
        visit(speed, parts.speed...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}
};

struct String {
    static constexpr Key<NoValue> name{.name = "name", .min = 1, .max = 100};
    static constexpr Key<NoValue> color{.name = "color"};
    static constexpr Key<BodyId> a{.name = "a", .is_required = true};
    static constexpr Key<BodyId> b{.name = "b", .is_required = true};
    static constexpr Key<double> length{.name = "length", .unit = "m", .min = 0.0001, .max = 1000000};
    static constexpr Key<double> restitution{.name = "restitution", .min = 0, .max = 1, .usual = 0};
    static constexpr Key<Vec2> offset_a{.name = "offset_a", .unit = "m", .max_size = 10000, .usual = Vec2{0, 0}};
    static constexpr Key<Vec2> offset_b{.name = "offset_b", .unit = "m", .max_size = 10000, .usual = Vec2{0, 0}};
    static constexpr Key<NoValue> over{.name = "over", .max = 256};
    static constexpr Key<bool> wraps{.name = "wraps"};
    static constexpr Key<NoValue> reel{.name = "reel"};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        if constexpr ((requires { parts.a; } && ...)) visit(a, parts.a...);
        if constexpr ((requires { parts.b; } && ...)) visit(b, parts.b...);
        visit(length, parts.length...);
        visit(restitution, parts.restitution...);
        visit(offset_a, parts.offset_a...);
        visit(offset_b, parts.offset_b...);
        visit(wraps, parts.wraps...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& visit, Parts&... parts) {
        if constexpr ((requires { parts.over; } && ...)) visit(over, Wrap{}, parts.over...);
        visit(reel, Reel{}, parts.reel...);
    }

    /// As a file gives them.
    struct Written {
        std::string a{};
        std::string b{};
        std::optional<double> length{};  ///< Without it, that of its route.
        double restitution = 0;
        Vec2 offset_a = Vec2{0, 0};
        Vec2 offset_b = Vec2{0, 0};
        std::optional<bool> wraps{};  ///< Without it, true if it has `over`, else false.
    };
};

struct Rod {
    static constexpr Key<NoValue> name{.name = "name", .min = 1, .max = 100};
    static constexpr Key<NoValue> color{.name = "color"};
    static constexpr Key<BodyId> a{.name = "a", .is_required = true};
    static constexpr Key<BodyId> b{.name = "b", .is_required = true};
    static constexpr Key<double> length{.name = "length", .unit = "m", .min = 0.0001, .max = 1000000};
    static constexpr Key<Vec2> offset_a{.name = "offset_a", .unit = "m", .max_size = 10000, .usual = Vec2{0, 0}};
    static constexpr Key<Vec2> offset_b{.name = "offset_b", .unit = "m", .max_size = 10000, .usual = Vec2{0, 0}};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        if constexpr ((requires { parts.a; } && ...)) visit(a, parts.a...);
        if constexpr ((requires { parts.b; } && ...)) visit(b, parts.b...);
        visit(length, parts.length...);
        visit(offset_a, parts.offset_a...);
        visit(offset_b, parts.offset_b...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}

    /// As a file gives them.
    struct Written {
        std::string a{};
        std::string b{};
        std::optional<double> length{};  ///< Without it, the distance between its ends.
        Vec2 offset_a = Vec2{0, 0};
        Vec2 offset_b = Vec2{0, 0};
    };
};

struct Spring {
    static constexpr Key<NoValue> name{.name = "name", .min = 1, .max = 100};
    static constexpr Key<NoValue> color{.name = "color"};
    static constexpr Key<BodyId> a{.name = "a", .is_required = true};
    static constexpr Key<BodyId> b{.name = "b", .is_required = true};
    static constexpr Key<double> length{.name = "length", .unit = "m", .min = 0.0001, .max = 1000000};
    static constexpr Key<double> stiffness{.name = "stiffness", .is_required = true, .unit = "N/m", .min = 0, .max = 1000000000000.0};
    static constexpr Key<double> damping{.name = "damping", .unit = "N s/m", .min = 0, .max = 1000000000000.0, .usual = 0};
    static constexpr Key<Vec2> offset_a{.name = "offset_a", .unit = "m", .max_size = 10000, .usual = Vec2{0, 0}};
    static constexpr Key<Vec2> offset_b{.name = "offset_b", .unit = "m", .max_size = 10000, .usual = Vec2{0, 0}};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        if constexpr ((requires { parts.a; } && ...)) visit(a, parts.a...);
        if constexpr ((requires { parts.b; } && ...)) visit(b, parts.b...);
        visit(length, parts.length...);
        visit(stiffness, parts.stiffness...);
        visit(damping, parts.damping...);
        visit(offset_a, parts.offset_a...);
        visit(offset_b, parts.offset_b...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}

    /// As a file gives them.
    struct Written {
        std::string a{};
        std::string b{};
        std::optional<double> length{};  ///< Without it, the distance between its ends.
        double stiffness{};
        double damping = 0;
        Vec2 offset_a = Vec2{0, 0};
        Vec2 offset_b = Vec2{0, 0};
    };
};

struct Wall {
    static constexpr Key<NoValue> name{.name = "name", .min = 1, .max = 100};
    static constexpr Key<NoValue> color{.name = "color"};
    static constexpr Key<Vec2> a{.name = "a", .is_required = true, .unit = "m", .min = -1000000, .max = 1000000};
    static constexpr Key<Vec2> b{.name = "b", .is_required = true, .unit = "m", .min = -1000000, .max = 1000000};
    static constexpr Key<double> restitution{.name = "restitution", .min = 0, .max = 1, .usual = 1};
    static constexpr Key<double> friction{.name = "friction", .min = 0, .max = 100, .usual = 1};
    static constexpr Key<Vec2> through{.name = "through", .unit = "m", .min = -1000000, .max = 1000000};
    static constexpr Key<std::size_t> group{.name = "group", .min = 0, .max = 31, .usual = 0};
    static constexpr Key<Groups> passes{.name = "passes", .usual = Groups{}};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        if constexpr ((requires { parts.a; } && ...)) visit(a, parts.a...);
        if constexpr ((requires { parts.b; } && ...)) visit(b, parts.b...);
        visit(restitution, parts.restitution...);
        visit(friction, parts.friction...);
        visit(through, parts.through...);
        visit(group, parts.group...);
        visit(passes, parts.passes...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}
};

struct Zone {
    static constexpr Key<NoValue> name{.name = "name", .min = 1, .max = 100};
    static constexpr Key<NoValue> color{.name = "color"};
};

struct Label {
    static constexpr Key<NoValue> name{.name = "name", .min = 1, .max = 100};
    static constexpr Key<NoValue> color{.name = "color"};
    static constexpr Key<std::string_view> text{.name = "text", .is_required = true, .min = 1, .max = 200};
    static constexpr Key<Vec2> position{.name = "position", .unit = "m", .min = -1000000, .max = 1000000};
    static constexpr Key<Anchor> anchor{.name = "anchor", .usual = Anchor::center};
    static constexpr Key<double> size{.name = "size", .min = 0.0001, .max = 1000000, .usual = 1};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        visit(text, parts.text...);
        visit(position, parts.position...);
        visit(anchor, parts.anchor...);
        visit(size, parts.size...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}
};

struct Settings {
    static constexpr Key<NoValue> title{.name = "title", .max = 200};
    static constexpr Key<Vec2> gravity{.name = "gravity", .unit = "m/s^2", .max_size = 1000000, .usual = Vec2{0, -9.81}};
    static constexpr Key<double> tick_rate{.name = "tick_rate", .min = 1, .max = 1000, .usual = 60};
    static constexpr Key<NoValue> bounds{.name = "bounds"};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        visit(gravity, parts.gravity...);
        visit(tick_rate, parts.tick_rate...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}
};

struct Scene {
    static constexpr Key<std::size_t> version{.name = "version", .min = 1, .max = 1, .usual = 1};
    static constexpr Key<NoValue> bodies{.name = "bodies", .max = 1000000};
    static constexpr Key<NoValue> strings{.name = "strings", .max = 2000000};
    static constexpr Key<NoValue> walls{.name = "walls", .max = 200000};
    static constexpr Key<NoValue> zones{.name = "zones", .max = 1000};
    static constexpr Key<NoValue> ropes{.name = "ropes", .max = 100000};
    static constexpr Key<NoValue> rods{.name = "rods", .max = 200000};
    static constexpr Key<NoValue> springs{.name = "springs", .max = 200000};
    static constexpr Key<NoValue> labels{.name = "labels", .max = 1000};
};

struct Rope {
    static constexpr Key<NoValue> name{.name = "name", .min = 1, .max = 80};
    static constexpr Key<NoValue> color{.name = "color"};
    static constexpr Key<NoValue> a{.name = "a", .is_required = true};
    static constexpr Key<NoValue> b{.name = "b", .is_required = true};
    static constexpr Key<std::size_t> beads{.name = "beads", .is_required = true, .min = 1, .max = 10000};
    static constexpr Key<double> length{.name = "length", .unit = "m", .min = 0.0001};
    static constexpr Key<double> bead_radius{.name = "bead_radius", .unit = "m", .min = 0.0001, .max = 10000, .or_zero = true};
    static constexpr Key<double> bead_mass{.name = "bead_mass", .unit = "kg", .min = 1e-09, .max = 1000000000000.0, .usual = 0.1};
    static constexpr Key<double> restitution{.name = "restitution", .min = 0, .max = 1, .usual = 0.5};
    static constexpr Key<double> friction{.name = "friction", .min = 0, .max = 100, .usual = 0};
    static constexpr Key<double> drag{.name = "drag", .unit = "1/s", .min = 0, .max = 1000, .usual = 0};
    static constexpr Key<std::size_t> group{.name = "group", .min = 0, .max = 31, .usual = 0};
    static constexpr Key<Groups> passes{.name = "passes", .usual = Groups{}};

    template <class Visit, class... Parts>
    static void each(Visit&& visit, Parts&... parts) {
        if constexpr ((requires { parts.a; } && ...)) visit(a, parts.a...);
        if constexpr ((requires { parts.b; } && ...)) visit(b, parts.b...);
        visit(beads, parts.beads...);
        visit(length, parts.length...);
        visit(bead_radius, parts.bead_radius...);
        visit(bead_mass, parts.bead_mass...);
        visit(restitution, parts.restitution...);
        visit(friction, parts.friction...);
        visit(drag, parts.drag...);
        visit(group, parts.group...);
        visit(passes, parts.passes...);
    }

    template <class Visit, class... Parts>
    static void each_nested(Visit&& /*visit*/, Parts&... /*parts*/) {}

    /// As a file gives them.
    struct Written {
        RopeEnd a{};
        RopeEnd b{};
        std::size_t beads{};
        std::optional<double> length{};  ///< Without it, the distance between its ends.
        std::optional<double> bead_radius{};  ///< Without it, a third of the beads' spacing.
        double bead_mass = 0.1;
        double restitution = 0.5;
        double friction = 0;
        double drag = 0;
        std::size_t group = 0;
        Groups passes = Groups{};
    };
};

}  // namespace tautline::keys
