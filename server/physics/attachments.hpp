#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "server/physics/state.hpp"

namespace tautline::physics {

/// What is tied to each body, and which strings run round it, so that an edit need not search for them.
class Attachments {
public:
    explicit Attachments(State& state) : state_(state) {}

    /// By body; null until something is tied to it. A removed part stays listed until the list is read or flushed, so
    /// that a large hub stays cheap.
    std::vector<std::unique_ptr<TiedIds>> by_body;

    template <class Id>
    void tie(Id id, const PartOf<Id>& part) {
        for (const BodyId end : {part.a, part.b}) {
            std::unique_ptr<TiedIds>& ids = by_body[index_of(end)];
            if (!ids) ids = std::make_unique<TiedIds>();
            std::get<std::vector<Id>>(*ids).push_back(id);
        }
    }

    template <class Id>
    void untie(Id id, const PartOf<Id>& part) {
        for (const BodyId end : {part.a, part.b}) std::erase(std::get<std::vector<Id>>(*by_body[index_of(end)]), id);
    }

    void note_removed(const Tied auto& part) {
        for (const BodyId end : {part.a, part.b}) untied_bodies_.push_back(index_of(end));
    }

    template <class Id>
    [[nodiscard]] std::span<const Id> tied_to(std::uint32_t body) {
        if (!by_body[body]) return {};
        auto& ids = std::get<std::vector<Id>>(*by_body[body]);
        std::erase_if(ids, [this](Id id) { return !state_.table<Id>().find(id); });
        return ids;
    }

    void forget_removed() {
        std::ranges::sort(untied_bodies_);
        untied_bodies_.erase(std::ranges::unique(untied_bodies_).begin(), untied_bodies_.end());
        for (const std::uint32_t body : std::exchange(untied_bodies_, {}))
            for_each_tied_kind([&]<class Id>(Id) { std::ignore = tied_to<Id>(body); });
    }

    /// Call when a string is added or changed, and with a plain one when it is removed.
    void note_route(StringId id, const String& string) {
        if (!string.is_routed()) {
            routed_.erase(id);
            return;
        }
        routed_.insert(id);
        for (const Wrap& wrap : string.over) passing_[wrap.body].insert(id);
    }

    /// Routes change as the world runs.
    void note_stepped() { is_passing_stale_ = true; }

    /// A string that does not wrap is plain again once it has left its last body.
    [[nodiscard]] std::vector<StringId> routed() {
        std::erase_if(routed_, [this](StringId id) { return !string_of(id).is_routed(); });
        return {routed_.begin(), routed_.end()};
    }

    [[nodiscard]] std::vector<StringId> strings_over(BodyId body) {
        if (std::exchange(is_passing_stale_, false)) {
            passing_.clear();
            for (const StringId id : routed()) note_route(id, string_of(id));
        }
        const auto found = passing_.find(body);
        if (found == passing_.end()) return {};
        std::erase_if(found->second, [&](StringId id) {
            return !routed_.contains(id) || std::ranges::count(string_of(id).over, body, &Wrap::body) == 0;
        });
        return {found->second.begin(), found->second.end()};
    }

private:
    [[nodiscard]] std::uint32_t index_of(BodyId body) const { return state_.bodies.find(body).value(); }

    [[nodiscard]] const String& string_of(StringId id) const {
        return state_.strings.parts[state_.strings.find(id).value()];
    }

    State& state_;
    std::vector<std::uint32_t> untied_bodies_;  ///< Whose lists hold removed parts.
    std::set<StringId> routed_;
    std::map<BodyId, std::set<StringId>> passing_;  ///< May also hold strings that no longer run round that body.
    bool is_passing_stale_ = false;
};

}  // namespace tautline::physics
