#pragma once

#include <tuple>
#include <vector>

#include "server/physics/parts.hpp"

namespace tautline::physics {

/// The kind of part that an id names, for code that treats all kinds alike. `list` is its key in a scene, which has its
/// plural and the most that a world holds.
template <class Id>
struct Kind;

template <>
struct Kind<BodyId> {
    using Part = Body;
    static constexpr const char* name = "body";
    static constexpr auto list = keys::Scene::bodies;
};

template <>
struct Kind<StringId> {
    using Part = String;
    static constexpr const char* name = "string";
    static constexpr auto list = keys::Scene::strings;
};

template <>
struct Kind<WallId> {
    using Part = Wall;
    static constexpr const char* name = "wall";
    static constexpr auto list = keys::Scene::walls;
};

template <>
struct Kind<ZoneId> {
    using Part = Zone;
    static constexpr const char* name = "zone";
    static constexpr auto list = keys::Scene::zones;
};

template <>
struct Kind<RodId> {
    using Part = Rod;
    static constexpr const char* name = "rod";
    static constexpr auto list = keys::Scene::rods;
};

template <>
struct Kind<SpringId> {
    using Part = Spring;
    static constexpr const char* name = "spring";
    static constexpr auto list = keys::Scene::springs;
};

template <>
struct Kind<LabelId> {
    using Part = Label;
    static constexpr const char* name = "label";
    static constexpr auto list = keys::Scene::labels;
};

template <class Id>
using PartOf = typename Kind<Id>::Part;

/// Calls `visit` with the null id of each kind. A part refers only to kinds before its own.
void for_each_kind(const auto& visit) {
    visit(BodyId{});
    visit(StringId{});
    visit(WallId{});
    visit(ZoneId{});
    visit(RodId{});
    visit(SpringId{});
    visit(LabelId{});
}

/// The same for the kinds that are Tied.
void for_each_tied_kind(const auto& visit) {
    for_each_kind([&]<class Id>(Id none) {
        if constexpr (Tied<PartOf<Id>>) visit(none);
    });
}

/// A list of ids of each of those kinds.
using TiedIds = std::tuple<std::vector<StringId>, std::vector<RodId>, std::vector<SpringId>>;

// The keys that describe each struct.
keys::Body keys_of(const Body&);
keys::String keys_of(const String&);
keys::Rod keys_of(const Rod&);
keys::Spring keys_of(const Spring&);
keys::Drive keys_of(const Drive&);
keys::Reel keys_of(const Reel&);
keys::Wall keys_of(const Wall&);
keys::Label keys_of(const Label&);
keys::Circle keys_of(const Circle&);
keys::Box keys_of(const Box&);
keys::Settings keys_of(const Settings&);

/// Calls `visit(key, part.member, others.member...)` for each of the part's keys that holds a plain value.
void for_each_key(const auto& visit, auto& part, auto&... others) {
    decltype(keys_of(part))::each(visit, part, others...);
}

}  // namespace tautline::physics
