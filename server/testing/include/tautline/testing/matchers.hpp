#pragma once

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <tautline/client.hpp>

// Matchers for GoogleTest, and how its failures print Tautline's types.
namespace tautline {

inline void PrintTo(Vec2 vector, std::ostream* out) { *out << '(' << vector.x << ", " << vector.y << ')'; }

inline void PrintTo(const BodyState& body, std::ostream* out) {
    *out << "body " << number(body.id) << " at " << ::testing::PrintToString(body.position) << " m, moving at "
         << ::testing::PrintToString(body.velocity) << " m/s";
}

inline void PrintTo(const Snapshot& world, std::ostream* out) {
    *out << "the world at tick " << world.tick << " (" << world.time << " s), with " << world.bodies.size()
         << " bodies";
}

inline void PrintTo(const Stepped& world, std::ostream* out) { PrintTo(static_cast<const Snapshot&>(world), out); }

inline void PrintTo(const Event& event, std::ostream* out) {
    *out << name_of(event.kind) << " at " << event.time << " s";
    for (const NamedPart* part : {&event.subject, &event.other}) {
        if (part->id != 0) *out << ", " << (part->name.empty() ? '#' + std::to_string(part->id) : part->name);
    }
    if (event.kind == Event::Kind::message) *out << ", " << event.sender.name << ": " << event.text;
}

namespace testing {

/// Throws std::out_of_range if there is none, so that `Not` cannot pass on a misspelt name.
inline const StringInfo& string_named(const Snapshot& world, const std::string& name) {
    if (const StringInfo* string = world.structure->find_string(name)) return *string;
    throw std::out_of_range("no string is named \"" + name + '"');
}

/// Matches a Vec2, or a BodyState by its position.
class IsNear {
public:
    using is_gtest_matcher = void;

    explicit IsNear(Vec2 point, double tolerance = 1e-6) : point_(point), tolerance_(tolerance) {}

    // NOLINTBEGIN(readability-identifier-naming): GoogleTest's.
    bool MatchAndExplain(Vec2 vector, std::ostream* why) const {
        if (why != nullptr) *why << "which is " << length(vector - point_) << " away";
        return length(vector - point_) <= tolerance_;
    }

    bool MatchAndExplain(const BodyState& body, std::ostream* why) const { return MatchAndExplain(body.position, why); }
    void DescribeTo(std::ostream* out) const {
        *out << "is within " << tolerance_ << " of " << ::testing::PrintToString(point_);
    }
    void DescribeNegationTo(std::ostream* out) const {
        *out << "is over " << tolerance_ << " from " << ::testing::PrintToString(point_);
    }
    // NOLINTEND(readability-identifier-naming)

private:
    Vec2 point_;
    double tolerance_;
};

/// Matches a BodyState, or a Snapshot in which no body moves faster than `max_speed` (m/s).
class IsAtRest {
public:
    using is_gtest_matcher = void;

    explicit IsAtRest(double max_speed = 1e-6) : max_speed_(max_speed) {}

    // NOLINTBEGIN(readability-identifier-naming): GoogleTest's.
    bool MatchAndExplain(const BodyState& body, std::ostream* why) const {
        if (why != nullptr) *why << "whose speed is " << length(body.velocity) << " m/s";
        return length(body.velocity) <= max_speed_;
    }

    bool MatchAndExplain(const Snapshot& world, std::ostream* why) const {
        const auto fastest =
            std::ranges::max_element(world.bodies, {}, [](const BodyState& body) { return length(body.velocity); });
        if (fastest == world.bodies.end()) return true;
        if (why != nullptr)
            *why << "where the fastest is body " << number(fastest->id) << " \""
                 << world.structure->find_body(fastest->id)->name << "\", ";
        return MatchAndExplain(*fastest, why);
    }

    void DescribeTo(std::ostream* out) const { *out << "is at rest, to within " << max_speed_ << " m/s"; }
    void DescribeNegationTo(std::ostream* out) const { *out << "moves at over " << max_speed_ << " m/s"; }
    // NOLINTEND(readability-identifier-naming)

private:
    double max_speed_;
};

/// Matches a Snapshot in which the named string is at its length, to within that share of it. Throws
/// std::out_of_range if there is no such string.
class IsTaut {
public:
    using is_gtest_matcher = void;

    explicit IsTaut(std::string string, double tolerance = 1e-3) : name_(std::move(string)), tolerance_(tolerance) {}

    // NOLINTBEGIN(readability-identifier-naming): GoogleTest's.
    bool MatchAndExplain(const Snapshot& world, std::ostream* why) const {
        const StringInfo& string = string_named(world, name_);
        const RoutePath path = path_of(world, string);
        if (why != nullptr)
            *why << "where its ends are " << path.length << " m apart" << (path.arcs.empty() ? "" : " along its route")
                 << " and its length is " << world.length_of(string) << " m";
        return path.length >= world.length_of(string) * (1 - tolerance_);
    }

    void DescribeTo(std::ostream* out) const { *out << "has the string \"" << name_ << "\" taut"; }
    void DescribeNegationTo(std::ostream* out) const { *out << "has the string \"" << name_ << "\" slack"; }
    // NOLINTEND(readability-identifier-naming)

private:
    std::string name_;
    double tolerance_;
};

/// Matches a Snapshot in which the named string runs round just the bodies of those names, in order from its `a`.
/// Throws std::out_of_range if there is no such string.
inline auto IsOver(const std::string& string, const std::vector<std::string>& bodies) {
    const auto wrapped = [string](const Snapshot& world) {
        std::vector<std::string> names;
        for (const RouteArc& arc : path_of(world, string_named(world, string)).arcs)
            names.push_back(world.structure->find_body(arc.wrap.body)->name);
        return names;
    };
    return ::testing::ResultOf("route of \"" + string + '"', wrapped, ::testing::ElementsAreArray(bodies));
}

/// Matches an Event of that kind. A name that is left out matches any. An impact's two sides may come in either order.
inline auto IsEvent(Event::Kind kind, const std::string& subject = "", const std::string& other = "") {
    using ::testing::Field;
    const auto named = [](const std::string& name) {
        return Field("name", &NamedPart::name,
                     name.empty() ? ::testing::A<std::string>() : ::testing::Matcher<std::string>(name));
    };
    const auto between = [&](const std::string& first, const std::string& second) -> ::testing::Matcher<const Event&> {
        return ::testing::AllOf(Field("subject", &Event::subject, named(first)),
                                Field("other", &Event::other, named(second)));
    };
    ::testing::Matcher<const Event&> parts = between(subject, other);
    if (kind == Event::Kind::impact) parts = ::testing::AnyOf(parts, between(other, subject));
    return ::testing::AllOf(
        ::testing::ResultOf(
            "kind", [](const Event& event) { return std::string(name_of(event.kind)); }, name_of(kind)),
        parts);
}

}  // namespace testing
}  // namespace tautline
