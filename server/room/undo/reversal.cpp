#include "server/room/undo/reversal.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "server/room/edit/lookup.hpp"
#include "server/room/edit/machine_cap.hpp"
#include "server/room/edit/part_count.hpp"
#include "server/room/stop.hpp"
#include "server/room/undo/put_back.hpp"

namespace tautline::room {
namespace {

template <class Id>
using Entry = scene::Tagged<physics::PartOf<Id>>;
using WorldEntry = scene::Tagged<physics::Settings>;

Refusal changed(const std::string& cause) { return {v1::Refusal::CHANGED_SINCE, cause}; }

Refusal taken(const std::string& name) {
    return changed("another part has been named " + quoted_name(name) + " since");
}

/// The name of the first of these fields.
std::string field_among(Fields fields, const auto& entry) {
    std::string found;
    for_each_field(entry, entry, [&](Fields bit, std::string_view name, const auto&, const auto&) {
        if (found.empty() && (fields & bit) != 0) found = name;
    });
    if (found == keys::Body::color.name) return "colour";
    if (found == keys::Body::passes.name) return "passed groups";
    if (found == keys::String::over.name) return "route";
    if (found == keys::String::wraps.name) return "wrapping";
    return found == keys::Wall::through.name ? "curve" : found;
}

/// As in `the mass of body "bob"`, or for its presence `body "bob"`.
template <class Id>
std::string mention_fields(Id id, Fields fields, const Entry<Id>& entry) {
    const std::string part = mention(id, entry.tag);
    return (fields & presence) != 0 ? part : fmt::format("the {} of {}", field_among(fields, entry), part);
}

std::string mention_fields(WorldId /*id*/, Fields fields, const WorldEntry& entry) {
    return field_among(fields, entry) == keys::Body::name.name ? "the title" : "gravity";
}

/// Reverses the touches of a step, from the last to the first.
class Reversal {
public:
    Reversal(const UndoBook& book, Transaction& scene, const Permit& permit)
        : book_(book), scene_(scene), permit_(permit) {}

    void reverse(const UndoStep::Edit& edit) {
        stamp_ = edit.stamp.get();
        for (const Touch& touch : edit.touches | std::views::reverse) {
            abandon_if(permit_.stop);
            if (touch.moved != BodyId{}) {
                restore_route(touch);
            } else {
                std::visit([&](auto id) { this->reverse(id, touch); }, touch.subject);
            }
        }
    }

private:
    void reverse(WorldId id, const Touch& touch) {
        const auto& former = std::get<WorldEntry>(touch.former->entry);
        require_unchanged(id, touch.fields, former);
        WorldEntry entry{scene_.settings(), {scene_.title()}};
        copy_fields(touch.fields, former, entry);
        if (entry.tag.name != scene_.title()) scene_.set_title(entry.tag.name);
        if (entry.part.gravity == scene_.settings().gravity) return;
        if (permit_.impulses != nullptr) permit_.impulses->check_gravity(scene_.settings().gravity, entry.part.gravity);
        scene_.set_gravity(entry.part.gravity);
    }

    template <class Id>
    void reverse(Id id, const Touch& touch) {
        if (!touch.former) return take_away(id);
        const auto& former = std::get<Entry<Id>>(touch.former->entry);
        if (touch.fields != presence) return restore(id, former, fields_to_put_back(touch.fields, former));
        Entry<Id> entry = former;
        if (scene_.contains(id) || !fit_in(id, entry)) return;
        // Its name went with its last bead, and comes back with the first.
        const std::optional<NamedRope>& rope = touch.former->rope;
        const bool names_rope = rope && seen_ropes_.insert(rope->beads.first).second && has_lost_its_name(*rope);
        scene_.bring_back(id, std::move(entry));
        if (names_rope) scene_.name_rope(*rope);
        check_rules(id, {});
    }

    /// The body has just gone back. If it is an end, the route goes back with it. If it is a wheel, the ends may have
    /// run on, so the route does only if it has left that wheel.
    void restore_route(const Touch& touch) {
        const auto id = std::get<StringId>(touch.subject);
        if (!scene_.contains(id) || book_.changed_since(*stamp_, id, touch.fields) != nullptr) return;
        const physics::String& former = std::get<Entry<StringId>>(touch.former->entry).part;
        physics::String string = scene_.get(id);
        const bool is_end = touch.moved == string.a || touch.moved == string.b;
        if (string.a != former.a || string.b != former.b ||
            (!is_end && std::ranges::count(string.over, touch.moved, &Wrap::body) > 0))
            return;
        string.over = former.over;
        drop_lost_wraps(string, scene_);
        if (string.over != scene_.get(id).over) scene_.set(id, Entry<StringId>{std::move(string), scene_.tag(id)});
    }

    [[nodiscard]] bool has_lost_its_name(const NamedRope& rope) const {
        const std::optional<scene::Part> named = scene_.find(rope.name);
        if (!named) return true;
        const auto* beads = std::get_if<scene::Rope>(&*named);
        if (beads == nullptr || beads->first != rope.beads.first) throw taken(rope.name);
        return false;
    }

    template <class Id>
    void take_away(Id id) {
        if (!scene_.contains(id)) return require_unchanged(id, presence, Entry<Id>{});
        require_unchanged(id, all_fields, Entry<Id>{scene_.get(id), scene_.tag(id)});
        if constexpr (std::is_same_v<Id, BodyId>) {
            physics::for_each_tied_kind([&]<class Other>(Other) {
                if (scene_.tied_to<Other>(id).empty()) return;
                throw changed(
                    fmt::format("a {} has been tied to {} since", physics::Kind<Other>::name, mention(id, scene_)));
            });
        }
        check_rules(id, scene_.get(id));
        scene_.remove(id);
    }

    template <class Id>
    void restore(Id id, const Entry<Id>& former, Fields fields) {
        require_unchanged(id, fields | presence, former);
        if (!scene_.contains(id)) return;
        const physics::PartOf<Id> before = scene_.get(id);
        Entry<Id> entry{before, scene_.tag(id)};
        put_back(fields, former, entry);
        if (!fit_in(id, entry)) return;
        check_rules(id, before);
        scene_.set(id, std::move(entry));
        check_rules(id, before);
    }

    /// A body that has left the world by itself is taken out of a route. False if the part ended on one.
    template <class Id>
    [[nodiscard]] bool fit_in(Id id, Entry<Id>& entry) const {
        if constexpr (physics::Tied<physics::PartOf<Id>>) {
            for (const BodyId body : scene::bodies_along(entry.part)) {
                if (scene_.contains(body)) continue;
                require_unchanged(body, presence, Entry<BodyId>{});
                if (body == entry.part.a || body == entry.part.b) return false;
            }
        }
        if constexpr (std::is_same_v<Id, StringId>) drop_lost_wraps(entry.part, scene_);
        const std::string& name = entry.tag.name;
        const bool is_renamed = !scene_.contains(id) || scene_.tag(id).name != name;
        if (is_renamed && scene_.find(name)) throw taken(name);
        return true;
    }

    /// `entry` is only for the message.
    void require_unchanged(auto id, Fields fields, const auto& entry) const {
        const UndoBook::Mark* mark = book_.changed_since(*stamp_, id, fields);
        if (mark == nullptr) return;
        throw changed(fmt::format("{} has {} {} since", quoted_name(mark->stamp->name),
                                  mark->fields == presence ? "erased" : "changed",
                                  mention_fields(id, mark->fields & fields, entry)));
    }

    /// Motion is not held to the cap on impulses, since the body has had it before.
    template <class Id>
    void check_rules(Id id, const physics::PartOf<Id>& before) const {
        if constexpr (physics::Tied<physics::PartOf<Id>>) check_touch(scene_.get(id), scene_, permit_);
        if constexpr (std::is_same_v<Id, BodyId>) {
            check_touch(id, scene_, permit_);
            if (permit_.impulses != nullptr) permit_.impulses->check_force(before.force, scene_.get(id).force);
        }
    }

    const UndoBook& book_;
    Transaction& scene_;
    const Permit& permit_;
    const Stamp* stamp_ = nullptr;
    std::set<BodyId> seen_ropes_;
};

}  // namespace

void plan_reversal(const UndoStep& step, const UndoBook& book, Transaction& scene, const Permit& permit) try {
    std::ptrdiff_t parts = 0;
    for (const auto& edit : step.edits) {
        for (const Touch& touch : edit->touches) {
            if (touch.fields == presence) parts += touch.former ? 1 : -1;
        }
    }
    if (parts > 0) check_parts(static_cast<std::size_t>(parts), scene.parts(), scene, permit);
    const std::size_t bodies = scene.count<BodyId>();
    Reversal reversal(book, scene, permit);
    for (const auto& edit : step.edits | std::views::reverse) reversal.reverse(*edit);
    check_bodies(std::max(scene.count<BodyId>(), bodies) - bodies, bodies, permit);
    check_wraps_held(scene, permit);
    check_machines(scene, permit);
} catch (const physics::WorldError& error) {
    throw changed("after what has been changed since, the " + error.field() + ' ' + error.what());
}

std::string summary_of(std::span<const Touch> touches, const Transaction& scene) {
    if (touches.empty()) return "what it changed has left the world";
    std::set<Subject> subjects;
    for (const Touch& touch : touches) {
        if (touch.moved == BodyId{}) subjects.insert(touch.subject);
    }
    const Touch& first = *std::ranges::min_element(touches, {}, &Touch::subject);
    const auto name = [&]<class Id>(Id id) {
        if constexpr (std::is_same_v<Id, WorldId>) {
            return mention_fields(id, first.fields, WorldEntry{});
        } else {
            const Entry<Id> unnamed;
            const Entry<Id> now = scene.contains(id) ? Entry<Id>{scene.get(id), scene.tag(id)} : unnamed;
            return mention_fields(id, first.fields, first.former ? std::get<Entry<Id>>(first.former->entry) : now);
        }
    };
    const char* removed_or_changed = first.fields == presence ? "took away" : "put back";
    const std::size_t others = subjects.size() - 1;
    return fmt::format("{} {}{}", first.former ? removed_or_changed : "brought back", std::visit(name, first.subject),
                       others == 0 ? "" : fmt::format(", with {} more {}", others, others == 1 ? "part" : "parts"));
}

}  // namespace tautline::room
