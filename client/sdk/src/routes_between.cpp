#include "client/sdk/src/routes_between.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <tautline/route_path.hpp>

#include "common/geometry/angle.hpp"

namespace tautline {
namespace {

using Wraps = std::span<const Wrap>;

/// rad; stands for the angle of a wrap in a snapshot that lacks it. With 0, a body that the string's end has yet to
/// pass could read as wrapped by half a turn.
constexpr double clear_of_it = -full_turn / 4;

/// Catches and leavings in a row, past which two routes are taken to have no more in common.
constexpr std::size_t max_changes_in_a_row = 32;

/// How many wraps of each list come before the nearest that both have; all of them if there is none.
std::pair<std::size_t, std::size_t> before_shared(Wraps was, Wraps will) {
    for (std::size_t changes = 0; changes < std::min(was.size() + will.size(), max_changes_in_a_row); ++changes) {
        for (std::size_t i = 0; i <= changes && i < was.size(); ++i) {
            const std::size_t j = changes - i;
            if (j < will.size() && was[i].body == will[j].body && was[i].turn == will[j].turn) return {i, j};
        }
    }
    return {was.size(), will.size()};
}

/// Joins two lists of one string's wraps.
class WrapBlender {
public:
    WrapBlender(const Snapshot& world, const StringInfo& string, double share)
        : world_(world), string_(string), share_(share) {}

    std::vector<Wrap> blend(Wraps was, Wraps will) && {
        while (true) {
            const auto [left, caught] = before_shared(was, will);
            add_changes(was.first(left), will.first(caught));
            if (left == was.size()) return std::move(over_);
            add(was[left], was[left].angle, will[caught].angle);
            was = was.subspan(left + 1);
            will = will.subspan(caught + 1);
        }
    }

private:
    void add(const Wrap& wrap, double from, double to) {
        over_.push_back({wrap.body, wrap.turn, std::lerp(from, to, share_)});
    }

    /// Where the string has both left bodies and caught others, the nearer to the last stop comes first.
    void add_changes(Wraps left, Wraps caught) {
        for (const Wrap& wrap : caught) {
            // A body that is new or an eye came by an edit, which shows only from the later snapshot on.
            if (const BodyInfo* body = world_.structure->find_body(wrap.body); body == nullptr || body->radius == 0)
                continue;
            for (; !left.empty() && distance_to(left.front()) <= distance_to(wrap); left = left.subspan(1))
                add(left.front(), left.front().angle, clear_of_it);
            add(wrap, clear_of_it, wrap.angle);
        }
        for (const Wrap& wrap : left) add(wrap, wrap.angle, clear_of_it);
    }

    [[nodiscard]] double distance_to(const Wrap& wrap) const {
        const BodyId last = over_.empty() ? string_.a : over_.back().body;
        return length(world_.body(wrap.body).position - world_.body(last).position);
    }

    const Snapshot& world_;
    const StringInfo& string_;
    double share_;
    std::vector<Wrap> over_;
};

Wraps wraps_in(const Snapshot& world, StringId string) {
    const StringRoute* route = world.find_route(string);
    return route != nullptr ? Wraps(route->over) : Wraps();
}

}  // namespace

void blend_routes(Snapshot& world, const Snapshot& later, double share) {
    std::vector<StringId> ids;
    ids.reserve(world.routes.size());
    for (const StringRoute& route : world.routes) ids.push_back(route.id);
    for (const StringRoute& route : later.routes) {
        if (world.find_route(route.id) == nullptr) ids.push_back(route.id);
    }
    std::ranges::inplace_merge(ids, ids.begin() + std::ssize(world.routes));

    std::vector<StringRoute> routes;
    for (const StringId id : ids) {
        const StringInfo* string = world.structure->find_string(id);
        const StringInfo* next = later.structure->find_string(id);
        if (string != nullptr && next != nullptr && next->a == string->a && next->b == string->b) {
            routes.push_back({id, std::lerp(world.length_of(*string), later.length_of(*next), string->reel ? share : 0),
                              WrapBlender(world, *string, share).blend(wraps_in(world, id), wraps_in(later, id))});
        } else if (const StringRoute* route = world.find_route(id)) {
            routes.push_back(*route);
        }
    }
    world.routes = std::move(routes);
}

void settle_routes(Snapshot& world) {
    for (StringRoute& route : world.routes) {
        const RoutePath path = path_of(world, *world.structure->find_string(route.id));
        route.over.clear();
        for (const RouteArc& arc : path.arcs) route.over.push_back(arc.wrap);
    }
    std::erase_if(world.routes, [&world](const StringRoute& route) {
        return route.over.empty() && !world.structure->find_string(route.id)->reel;
    });
}

}  // namespace tautline
