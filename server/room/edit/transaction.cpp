#include "server/room/edit/transaction.hpp"

#include <algorithm>
#include <cassert>

#include "server/physics/drive.hpp"
#include "server/physics/validate.hpp"
#include "server/room/edit/part_messages.hpp"

namespace tautline::room {
namespace {

// Where each kind of part goes in the messages.

v1::Body& part_in(v1::Change& change, BodyId /*id*/) { return *change.mutable_body(); }
v1::String& part_in(v1::Change& change, StringId /*id*/) { return *change.mutable_string(); }
v1::Wall& part_in(v1::Change& change, WallId /*id*/) { return *change.mutable_wall(); }
v1::Zone& part_in(v1::Change& change, ZoneId /*id*/) { return *change.mutable_zone(); }
v1::Rod& part_in(v1::Change& change, RodId /*id*/) { return *change.mutable_rod(); }
v1::Spring& part_in(v1::Change& change, SpringId /*id*/) { return *change.mutable_spring(); }
v1::Label& part_in(v1::Change& change, LabelId /*id*/) { return *change.mutable_label(); }

v1::IdRange& range_in(v1::Added& added, BodyId /*id*/) { return *added.mutable_bodies(); }
v1::IdRange& range_in(v1::Added& added, StringId /*id*/) { return *added.mutable_strings(); }
v1::IdRange& range_in(v1::Added& added, WallId /*id*/) { return *added.mutable_walls(); }
v1::IdRange& range_in(v1::Added& added, ZoneId /*id*/) { return *added.mutable_zones(); }
v1::IdRange& range_in(v1::Added& added, RodId /*id*/) { return *added.mutable_rods(); }
v1::IdRange& range_in(v1::Added& added, SpringId /*id*/) { return *added.mutable_springs(); }
v1::IdRange& range_in(v1::Added& added, LabelId /*id*/) { return *added.mutable_labels(); }

void write_removal(const scene::Rope& beads, v1::Change& out) { write_range(beads, *out.mutable_remove_bodies()); }
void write_removal(BodyId id, v1::Change& out) { write_removal(scene::Rope{id, 1}, out); }
void write_removal(StringId id, v1::Change& out) { out.set_remove_string(number(id)); }
void write_removal(WallId id, v1::Change& out) { out.set_remove_wall(number(id)); }
void write_removal(ZoneId id, v1::Change& out) { out.set_remove_zone(number(id)); }
void write_removal(RodId id, v1::Change& out) { out.set_remove_rod(number(id)); }
void write_removal(SpringId id, v1::Change& out) { out.set_remove_spring(number(id)); }
void write_removal(LabelId id, v1::Change& out) { out.set_remove_label(number(id)); }

template <class Part>
void note_change(Subject subject, scene::Tagged<Part> before, const scene::Tagged<Part>& after,
                 std::vector<Touch>& touches) {
    const Fields fields = differences(before, after);
    if (fields != 0) touches.push_back({subject, fields, std::make_unique<const FormerPart>(std::move(before))});
}

}  // namespace

Transaction::Transaction(const LiveScene& scene) : scene_(scene), settings_(scene.world().settings()) {
    physics::for_each_kind([this]<class Id>(Id) {
        overlay<Id>().next = world().next_id<Id>();
        overlay<Id>().count = world().count<Id>();
    });
}

std::optional<scene::Part> Transaction::find(std::string_view name) const {
    const auto given = given_names_.find(name);
    const scene::Part* part = given != given_names_.end() ? &given->second : scene_.names().find(name);
    const auto still_has_it = [&]<class Id>(const Id& id) {
        if constexpr (std::is_same_v<Id, scene::Rope>) {
            return !bodies_of(id).empty();
        } else {
            return contains(id) && tag(id).name == name;
        }
    };
    return part != nullptr && std::visit(still_has_it, *part) ? std::optional(*part) : std::nullopt;
}

std::optional<physics::Body> Transaction::find(BodyId id) const {
    return contains(id) ? std::optional(get(id)) : std::nullopt;
}

std::map<BodyId, std::string_view> Transaction::named_bodies() const {
    std::map<BodyId, std::string_view> names;
    const auto offer = [&](BodyId id) {
        if (contains(id) && !tag(id).name.empty()) names.emplace(id, tag(id).name);
    };
    for (const auto& tagged : scene_.scene().bodies) offer(tagged.first);
    for (const auto& changed : overlay<BodyId>().entries) offer(changed.first);
    return names;
}

std::size_t Transaction::wraps_held() const {
    if (!wraps_in_scene_) {
        std::size_t wraps = 0;
        for (const StringId id : world().routed_strings()) wraps += world().string(id).over.size();
        wraps_in_scene_ = wraps;
    }
    return *wraps_in_scene_ + wraps_added_;
}

std::vector<StringId> Transaction::strings_over(BodyId body) const {
    const auto runs_round_it = [body](const physics::String& string) {
        return std::ranges::count(string.over, body, &Wrap::body) > 0;
    };
    return linked<StringId>(body, world().contains(body) ? world().strings_over(body) : std::vector<StringId>(),
                            runs_round_it);
}

std::vector<BodyId> Transaction::bodies_of(const scene::Part& part) const {
    std::vector<BodyId> bodies;
    if (const auto* body = std::get_if<BodyId>(&part)) bodies.push_back(*body);
    if (const auto* rope = std::get_if<scene::Rope>(&part)) {
        for (std::size_t i = 0; i < rope->count; ++i) {
            if (contains((*rope)[i])) bodies.push_back((*rope)[i]);
        }
    }
    return bodies;
}

v1::Added Transaction::add(scene::Piece piece) {
    v1::Added added;
    physics::for_each_kind([&]<class Id>(Id kind) {
        const std::size_t count = piece.parts<Id>().size();
        const scene::IdRange<Id> ids{count > 0 ? overlay<Id>().next : Id{}, count};
        physics::validate_count<Id>(overlay<Id>().count += count);
        overlay<Id>().next = Id{number(overlay<Id>().next) + count};
        for (std::size_t i = 0; i < count; ++i) put(ids[i], std::move(piece.parts<Id>()[i]), true);
        parts_added_ += count;
        write_range(ids, range_in(added, kind));
    });
    for (const auto& [name, beads] : piece.ropes) name_rope({name, beads});
    return added;
}

void Transaction::name_rope(const NamedRope& rope) {
    given_names_[rope.name] = rope.beads;
    v1::SavedRope& saved = *edit_.add_changes()->mutable_rope();
    saved.set_name(rope.name);
    write_range(rope.beads, *saved.mutable_beads());
}

template <class Id>
void Transaction::set(Id id, scene::Tagged<physics::PartOf<Id>> entry) {
    assert(contains(id) && "only a part that is there is set");
    put(id, std::move(entry), false);
}

template <class Id>
void Transaction::bring_back(Id id, scene::Tagged<physics::PartOf<Id>> entry) {
    assert(!contains(id) && id < next_id<Id>() && "only a part that has been removed comes back");
    physics::validate_count<Id>(++overlay<Id>().count);
    put(id, std::move(entry), true);
    edit_.mutable_changes()->rbegin()->set_returns(true);
    ++parts_added_;
}

template void Transaction::bring_back(BodyId, scene::Tagged<physics::Body>);
template void Transaction::bring_back(StringId, scene::Tagged<physics::String>);
template void Transaction::bring_back(WallId, scene::Tagged<physics::Wall>);
template void Transaction::bring_back(ZoneId, scene::Tagged<physics::Zone>);
template void Transaction::bring_back(RodId, scene::Tagged<physics::Rod>);
template void Transaction::bring_back(SpringId, scene::Tagged<physics::Spring>);
template void Transaction::bring_back(LabelId, scene::Tagged<physics::Label>);
template void Transaction::set(BodyId, scene::Tagged<physics::Body>);
template void Transaction::set(StringId, scene::Tagged<physics::String>);
template void Transaction::set(WallId, scene::Tagged<physics::Wall>);
template void Transaction::set(ZoneId, scene::Tagged<physics::Zone>);
template void Transaction::set(RodId, scene::Tagged<physics::Rod>);
template void Transaction::set(SpringId, scene::Tagged<physics::Spring>);
template void Transaction::set(LabelId, scene::Tagged<physics::Label>);

void Transaction::place(BodyId id, const physics::Motion& motion) {
    physics::Body body = get(id);
    body.position = motion.position;
    body.velocity = motion.velocity;
    put(id, {body, tag(id)}, true);
}

void Transaction::push(BodyId id, Vec2 impulse) {
    physics::Body body = get(id);
    body.velocity = physics::velocity_after(impulse, body);
    overlay<BodyId>().entries.insert_or_assign(id, scene::Tagged<physics::Body>{body, tag(id)});
    v1::Push& push = *edit_.add_changes()->mutable_push();
    push.mutable_body()->set_id(number(id));
    to_wire(impulse, push.mutable_impulse());
}

void Transaction::remove(const scene::Part& part) {
    for (const BodyId body : bodies_of(part)) {
        physics::for_each_tied_kind([&]<class Id>(Id) {
            for (const Id id : tied_to<Id>(body)) erase(id);
        });
        run_on_without(body);
        erase(body);
    }
    const auto remove_one = [this]<class Id>(const Id& id) {
        if constexpr (!std::is_same_v<Id, BodyId> && !std::is_same_v<Id, scene::Rope>) erase(id);
        write_removal(id, *edit_.add_changes());
    };
    std::visit(remove_one, part);
}

/// Those that end on it or run round it.
std::vector<StringId> Transaction::strings_along(BodyId body) const {
    std::vector<StringId> strings = strings_over(body);
    std::ranges::copy(tied_to<StringId>(body), std::back_inserter(strings));
    std::ranges::sort(strings);
    strings.erase(std::ranges::unique(strings).begin(), strings.end());
    return strings;
}

/// For a body that is about to move. A route may change for that, and would not change back by itself.
void Transaction::note_routes(BodyId body) {
    for (const StringId id : strings_along(body)) {
        scene::Tagged<physics::String> entry{get(id), tag(id)};
        if (!entry.part.wraps && entry.part.over.empty()) continue;
        const Fields route = field_of(entry, keys::String::over);
        touches_.push_back({id, route, std::make_unique<const FormerPart>(std::move(entry)), body});
    }
}

void Transaction::follow_move(BodyId body, const physics::Circle& old) {
    for (const StringId id : strings_along(body)) {
        physics::String string = get(id);
        if (string.over.empty()) continue;
        physics::follow_move(string, body, old, circles());
        overlay<StringId>().entries.insert_or_assign(id, scene::Tagged<physics::String>{std::move(string), tag(id)});
    }
}

void Transaction::run_on_without(BodyId body) {
    for (const StringId id : strings_over(body)) {
        scene::Tagged<physics::String> after{physics::without(get(id), body, circles()), tag(id)};
        note_change(id, {get(id), tag(id)}, after, touches_);
        overlay<StringId>().entries.insert_or_assign(id, std::move(after));
    }
}

void Transaction::set_gravity(Vec2 gravity) {
    physics::validate(physics::Settings{gravity});
    to_wire(gravity, edit_.add_changes()->mutable_gravity());
    physics::Settings changed = settings_;
    changed.gravity = gravity;
    touch_settings(changed, title());
    settings_ = changed;
}

void Transaction::set_title(const std::string& title) {
    edit_.add_changes()->set_title(title);
    touch_settings(settings_, title);
    title_ = title;
}

void Transaction::touch_settings(const physics::Settings& settings, const std::string& title) {
    note_change<physics::Settings>(WorldId{}, {settings_, {this->title()}}, {settings, {title}}, touches_);
}

template <class Id>
void Transaction::put(Id id, scene::Tagged<physics::PartOf<Id>> entry, bool is_placed) {
    auto& [part, new_tag] = entry;
    physics::validate(part);
    const bool is_there = contains(id);
    const physics::PartOf<Id> old = is_there ? get(id) : physics::PartOf<Id>{};
    v1::Change& change = *edit_.add_changes();
    auto& message = part_in(change, id);
    message.set_id(number(id));
    write_tag(new_tag, message);
    write_part(part, message);
    if (is_there) leave_out_motion(old, part, change);
    if constexpr (std::is_same_v<Id, BodyId>) {
        physics::validate_path(part);
        if (is_there && scene::circle_of(old) != scene::circle_of(part)) note_routes(id);
        // Motion that the edit leaves alone is left out, so that a replay by another solver makes no body jump.
        if (is_placed || !same_bits(part.position, old.position)) to_wire(part.position, message.mutable_position());
        if (!same_bits(part.velocity, old.velocity) || (is_placed && is_there)) {
            to_wire(part.velocity, message.mutable_velocity());
        }
        if (part.fixed) part.velocity = part.drive ? physics::motion_of(*part.drive).velocity : Vec2{};
    } else if constexpr (physics::Tied<physics::PartOf<Id>>) {
        for (const BodyId body : scene::bodies_along(part)) {
            assert(contains(body) && "a part is tied to bodies that are there");
            overlay<Id>().links.emplace(body, id);
        }
    }
    if constexpr (std::is_same_v<Id, StringId>) wraps_added_ += wraps_gained(old, part);
    if (is_there) {
        note_change(id, {old, tag(id)}, entry, touches_);
    } else {
        touches_.push_back({id});
    }
    if (!new_tag.name.empty()) given_names_[new_tag.name] = id;
    overlay<Id>().entries.insert_or_assign(id, std::move(entry));
    if constexpr (std::is_same_v<Id, BodyId>) {
        if (is_there && scene::circle_of(old) != scene::circle_of(get(id))) follow_move(id, scene::circle_of(old));
    }
}

template <class Id>
void Transaction::erase(Id id) {
    assert(contains(id) && "only a part that is there is removed");
    FormerPart former{scene::Tagged<physics::PartOf<Id>>{get(id), tag(id)}};
    if constexpr (std::is_same_v<Id, BodyId>) former.rope = rope_of(id);
    touches_.push_back({id, presence, std::make_unique<const FormerPart>(std::move(former))});
    overlay<Id>().entries[id].reset();
    --overlay<Id>().count;
}

}  // namespace tautline::room
