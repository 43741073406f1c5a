#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "server/room/edit/live_scene.hpp"
#include "server/room/edit/touch.hpp"
#include "server/scene/build.hpp"

namespace tautline::room {

[[nodiscard]] inline std::size_t wraps_gained(const physics::String& before, const physics::String& after) {
    return after.over.size() - std::min(before.over.size(), after.over.size());
}

/// Edits that are checked, but not yet made. It shows the scene as they would leave it, and lists them as changes that
/// the scene is sure to accept. The scene itself is only read, so a refusal has nothing to undo.
///
/// An edit throws physics::WorldError for a value out of range. Drop the transaction then.
class Transaction final : public scene::SceneView {
public:
    explicit Transaction(const LiveScene& scene);

    [[nodiscard]] const physics::Settings& settings() const override { return settings_; }
    [[nodiscard]] std::optional<scene::Part> find(std::string_view name) const override;
    [[nodiscard]] std::optional<physics::Body> find(BodyId id) const override;
    [[nodiscard]] BodyId next_body() const override { return next_id<BodyId>(); }
    [[nodiscard]] std::map<BodyId, std::string_view> named_bodies() const override;

    template <class Id>
    [[nodiscard]] bool contains(Id id) const {
        const auto* entry = overlay<Id>().find(id);
        return entry != nullptr ? entry->has_value() : world().contains(id);
    }

    template <class Id>
    [[nodiscard]] physics::PartOf<Id> get(Id id) const {
        const auto* entry = overlay<Id>().find(id);
        return entry != nullptr ? entry->value().part : world().get(id);
    }

    template <class Id>
    [[nodiscard]] const scene::Tag& tag(Id id) const {
        const auto* entry = overlay<Id>().find(id);
        return entry != nullptr ? entry->value().tag : scene_.scene().tag(id);
    }

    template <class Id>
    [[nodiscard]] std::size_t count() const {
        return overlay<Id>().count;
    }

    template <class Id>
    [[nodiscard]] Id next_id() const {
        return overlay<Id>().next;
    }

    [[nodiscard]] const std::string& title() const { return title_ ? *title_ : scene_.scene().title; }
    [[nodiscard]] std::size_t parts() const { return count_parts(*this); }

    /// The scene's and all that have been added, since a part that is removed takes memory until the end.
    [[nodiscard]] std::size_t parts_held() const { return count_parts(world()) + parts_added_; }

    /// Likewise the wraps of all strings. The first call takes a pass over the scene's routes.
    [[nodiscard]] std::size_t wraps_held() const;
    [[nodiscard]] std::size_t wraps_added() const { return wraps_added_; }

    /// The strings, rods or springs that end on a body, in rising order.
    template <class Id>
    [[nodiscard]] std::vector<Id> tied_to(BodyId body) const {
        const auto ends_on_it = [body](const auto& part) { return part.a == body || part.b == body; };
        return linked<Id>(body, world().contains(body) ? world().tied_to<Id>(body) : std::span<const Id>(), ends_on_it);
    }

    /// The world as it is without these edits.
    [[nodiscard]] const physics::World& world() const { return scene_.world(); }

    /// Those that are left of a rope, or the body itself. None for any other part.
    [[nodiscard]] std::vector<BodyId> bodies_of(const scene::Part& part) const;

    /// Leaves out the ropes that this transaction adds.
    [[nodiscard]] std::optional<NamedRope> rope_of(BodyId bead) const { return scene_.rope_of(bead); }

    // The parts that these name must be there, and a name that they give must be free.

    /// Takes a piece that was built for this transaction since its latest edit.
    v1::Added add(scene::Piece piece);

    template <class Id>
    void set(Id id, scene::Tagged<physics::PartOf<Id>> entry);

    /// A part that has been removed, with its old id.
    template <class Id>
    void bring_back(Id id, scene::Tagged<physics::PartOf<Id>> entry);
    void name_rope(const NamedRope& rope);

    /// Counts as a placement even if the body stays where it is.
    void place(BodyId id, const physics::Motion& motion);
    void push(BodyId id, Vec2 impulse);
    void remove(const scene::Part& part);
    void set_gravity(Vec2 gravity);
    void set_title(const std::string& title);

    /// The changes since the last call. Apply all that are taken, in order, and nothing else in between.
    [[nodiscard]] v1::Edit take_changes() { return std::exchange(edit_, {}); }

    /// What the edits since the last call overwrote, in order. Pushes are left out.
    [[nodiscard]] std::vector<Touch> take_touches() { return std::exchange(touches_, {}); }
    [[nodiscard]] const std::vector<Touch>& touches() const { return touches_; }

private:
    /// How the parts of one kind differ from the scene's.
    template <class Id>
    struct Overlay {
        using Entry = std::optional<scene::Tagged<physics::PartOf<Id>>>;  ///< Empty for a removed part.

        std::map<Id, Entry> entries;
        std::multimap<BodyId, Id> links;  ///< To ends and wraps. None is taken out, so a reader checks that it holds.
        Id next{};
        std::size_t count = 0;

        [[nodiscard]] const Entry* find(Id id) const {
            const auto found = entries.find(id);
            return found != entries.end() ? &found->second : nullptr;
        }
    };

    /// Those of which `holds` is true, among the world's `known` and all that edits have linked to the body.
    template <class Id>
    [[nodiscard]] std::vector<Id> linked(BodyId body, std::span<const Id> known, const auto& holds) const {
        std::vector<Id> ids(known.begin(), known.end());
        for (auto [link, end] = overlay<Id>().links.equal_range(body); link != end; ++link) ids.push_back(link->second);
        std::ranges::sort(ids);
        ids.erase(std::ranges::unique(ids).begin(), ids.end());
        std::erase_if(ids, [&](Id id) { return !contains(id) || !holds(get(id)); });
        return ids;
    }

    [[nodiscard]] std::vector<StringId> strings_over(BodyId body) const;

    [[nodiscard]] std::vector<StringId> strings_along(BodyId body) const;

    // These show what the world will do to routes by itself, so they list no change.
    void note_routes(BodyId body);
    void follow_move(BodyId body, const physics::Circle& old);
    void run_on_without(BodyId body);

    template <class Id>
    [[nodiscard]] Overlay<Id>& overlay() {
        return std::get<Overlay<Id>>(overlays_);
    }

    template <class Id>
    [[nodiscard]] const Overlay<Id>& overlay() const {
        return std::get<Overlay<Id>>(overlays_);
    }

    template <class Id>
    void put(Id id, scene::Tagged<physics::PartOf<Id>> entry, bool is_placed);

    template <class Id>
    void erase(Id id);

    void touch_settings(const physics::Settings& settings, const std::string& title);

    const LiveScene& scene_;
    std::tuple<Overlay<BodyId>, Overlay<StringId>, Overlay<WallId>, Overlay<ZoneId>, Overlay<RodId>, Overlay<SpringId>,
               Overlay<LabelId>>
        overlays_;
    physics::Settings settings_;
    std::optional<std::string> title_;

    // Its entries are never taken out, so a reader checks that they still hold.
    std::map<std::string, scene::Part, std::less<>> given_names_;

    v1::Edit edit_;
    std::vector<Touch> touches_;
    std::size_t parts_added_ = 0;
    std::size_t wraps_added_ = 0;
    mutable std::optional<std::size_t> wraps_in_scene_;
};

}  // namespace tautline::room
