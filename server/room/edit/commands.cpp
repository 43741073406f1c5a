#include "server/room/edit/commands.hpp"

#include <utility>

#include <fmt/format.h>

#include "common/generated/verbs.hpp"
#include "common/protocol/wire.hpp"
#include "server/physics/geometry/box.hpp"
#include "server/room/edit/lookup.hpp"
#include "server/room/edit/machine_cap.hpp"
#include "server/room/edit/numbering.hpp"
#include "server/room/edit/part_count.hpp"
#include "server/room/edit/shift.hpp"
#include "server/room/outcome.hpp"
#include "server/room/stop.hpp"
#include "server/scene/change.hpp"
#include "server/scene/fault.hpp"
#include "server/scene/limits.hpp"
#include "server/scene/load.hpp"

namespace tautline::room {
namespace {

/// Plans the edits of one command.
class Planner {
public:
    Planner(Transaction& scene, const Permit& permit) : scene_(scene), permit_(permit) {}

    void plan(const v1::Command& command, v1::Reply& reply) try {
        switch (static_cast<EditCommand>(command.action_case())) {
            case EditCommand::push:
                return push(command.push());
            case EditCommand::place:
                return place(command.place());
            case EditCommand::add:
                return add(command.add(), reply);
            case EditCommand::remove:
                return remove(command.remove());
            case EditCommand::cut:
                return cut(command.cut());
            case EditCommand::set:
                return set(command.set());
            case EditCommand::set_force:
                return set_force(command.set_force());
            case EditCommand::set_gravity:
                return set_gravity(finite(command.set_gravity(), "gravity"));
            case EditCommand::set_settings:
                return set_settings(command.set_settings());
            case EditCommand::move:
                return move(Shift(command.move(), scene_));
            case EditCommand::copy:
                return copy(Shift(command.copy(), scene_), reply);
        }
        throw Refusal(v1::Refusal::INVALID, "a batch holds only pushes and edits");
    } catch (const physics::WorldError& error) {
        throw Refusal(v1::Refusal::OVER_LIMIT, "the " + error.field() + ' ' + error.what());
    } catch (const scene::SceneError& error) {
        throw Refusal(v1::Refusal::INVALID, error.what());
    }

private:
    void push(const v1::Push& command) {
        const BodyId id = find_free_body(command.body(), scene_, permit_);
        const Vec2 impulse = finite(command.impulse(), "an impulse");
        if (permit_.impulses != nullptr) permit_.impulses->check_push(id, impulse);
        if (const double limit = max_push_speed * scene_.get(id).mass; length(impulse) > limit) {
            throw Refusal(v1::Refusal::OVER_LIMIT,
                          fmt::format("the impulse is over the limit of {:g} N s for {}, which is a change of {:g} m/s",
                                      limit, mention(id, scene_), max_push_speed));
        }
        scene_.push(id, impulse);
    }

    void place(const v1::Place& command) {
        const BodyId id = find_body(command.body(), scene_, permit_);
        place(id, {finite(command.position(), "a position"), finite(command.velocity(), "a velocity")});
    }

    void place(BodyId id, const physics::Motion& motion) {
        const physics::Body before = scene_.get(id);
        const bool fixed = before.fixed;
        if (fixed && motion.velocity != Vec2{}) {
            throw Refusal(v1::Refusal::FIXED_BODY, mention(id, scene_) + " is fixed, so it can have no velocity");
        }
        const std::optional<physics::Box>& bounds = scene_.settings().bounds;
        if (!fixed && bounds && !physics::encloses(*bounds, motion.position)) {
            throw Refusal(v1::Refusal::OVER_LIMIT,
                          "that is outside the scene's bounds, where " + mention(id, scene_) + " would be lost");
        }
        scene_.place(id, motion);
        check_change(id, before);
    }

    void add(const v1::Add& command, v1::Reply& reply) {
        scene::Piece piece;
        std::string text = command.piece();
        scene::read_or_explain(text, "add", [&] {
            scene::Draft draft = scene::read_piece_draft(text);
            const std::size_t parts = scene::count_parts(draft);
            if (parts <= scene::limits::max_parts_per_piece) check_parts(parts, scene_.parts(), scene_, permit_);
            if (command.numbered()) Numbering(scene_).apply_to(draft);
            piece = scene::build_piece(draft, scene_);
            physics::for_each_kind([&]<class Id>(Id) { check_space<Id>(piece.parts<Id>().size()); });
        });
        add(std::move(piece), reply);
    }

    void move(const Shift& shift) {
        for (const BodyId id : shift.ids<BodyId>()) {
            check_touch(id, scene_, permit_);
            place(id, {shift.moved(id).part.position, {}});
        }
        for (const WallId id : shift.ids<WallId>()) scene_.set(id, shift.moved(id));
        for (const ZoneId id : shift.ids<ZoneId>()) scene_.set(id, shift.moved(id));
    }

    void copy(const Shift& shift, v1::Reply& reply) {
        check_parts(count_parts(shift), scene_.parts(), scene_, permit_);
        add(shift.copy(), reply);
    }

    void add(scene::Piece piece, v1::Reply& reply) {
        physics::for_each_tied_kind([&]<class Id>(Id) {
            for (const auto& entry : piece.parts<Id>()) {
                for (const BodyId body : scene::bodies_along(entry.part)) {
                    if (scene_.contains(body)) check_touch(body, scene_, permit_);
                }
            }
        });
        std::size_t wraps = 0;
        for (const auto& [string, tag] : piece.strings) wraps += string.over.size();
        check_wraps(wraps, scene_, permit_);
        check_bodies(piece.bodies.size(), scene_.count<BodyId>(), permit_);
        const scene::IdRange<BodyId> bodies{scene_.next_body(), piece.bodies.size()};
        *reply.mutable_added() = scene_.add(std::move(piece));
        for (std::size_t i = 0; i < bodies.count; ++i) check_change(bodies[i], {});
    }

    /// Call once the body has been changed.
    void check_change(BodyId id, const physics::Body& before) const {
        if (permit_.impulses != nullptr) permit_.impulses->check_change(id, before, scene_.get(id));
    }

    template <class Id>
    void check_space(std::size_t added) const {
        constexpr auto list = physics::Kind<Id>::list;
        if (scene_.count<Id>() + added <= list.most()) return;
        throw scene::ContentFault({.section = std::string(list.name)},
                                  fmt::format("a world holds at most {} {}, and this one has {}", list.most(),
                                              list.name, scene_.count<Id>()));
    }

    /// A body takes all that is tied to it, which must be no way to cut what is another player's.
    void remove(const v1::PartRef& named) {
        const scene::Part part = find_part(named, scene_, permit_);
        if (permit_.has_owners()) {
            for (const BodyId body : scene_.bodies_of(part)) {
                physics::for_each_tied_kind([&]<class Id>(Id) {
                    for (const Id id : scene_.tied_to<Id>(body)) check_touch(scene_.get(id), scene_, permit_);
                });
            }
        }
        scene_.remove(part);
    }

    void cut(const v1::PartRef& named) {
        const scene::Part part = find_part(named, scene_, permit_);
        if (std::holds_alternative<StringId>(part)) return scene_.remove(part);
        throw Refusal(v1::Refusal::INVALID,
                      std::holds_alternative<scene::Rope>(part)
                          ? "a rope is cut at one of its links, such as " + quoted_name(named.name() + ".link1")
                          : std::string("only a string can be cut, and that is a ") + scene::kind_of(part));
    }

    void set(const v1::Set& command) {
        const scene::Part part = find_part(command.part(), scene_, permit_);
        std::string fields = command.fields();
        scene::read_or_explain(fields, "set", [&] {
            scene::check_syntax(fields);
            std::visit([&](const auto& id) { this->set(id, fields); }, part);
        });
    }

    template <class Id>
    void set(Id id, const std::string& fields) {
        const scene::Tagged<physics::PartOf<Id>> old{scene_.get(id), scene_.tag(id)};
        auto entry = scene::changed(old, fields, scene_, [this](BodyId end) { check_touch(end, scene_, permit_); });
        if constexpr (std::is_same_v<Id, StringId>) check_wraps(wraps_gained(old.part, entry.part), scene_, permit_);
        scene_.set(id, std::move(entry));
        if constexpr (std::is_same_v<Id, BodyId>) check_change(id, old.part);
    }

    static void set(const scene::Rope& /*rope*/, const std::string& /*fields*/) {
        throw scene::ContentFault({}, "a rope has no fields of its own; set its beads or links, such as NAME.bead1");
    }

    void set_force(const v1::SetForce& command) {
        const BodyId id = find_free_body(command.body(), scene_, permit_);
        const physics::Body before = scene_.get(id);
        physics::Body body = before;
        body.force = finite(command.force(), "a force");
        scene_.set(id, {body, scene_.tag(id)});
        check_change(id, before);
    }

    void set_gravity(Vec2 gravity) {
        if (permit_.impulses != nullptr) permit_.impulses->check_gravity(scene_.settings().gravity, gravity);
        scene_.set_gravity(gravity);
    }

    void set_settings(const v1::SettingsChange& command) {
        if (command.has_title()) {
            scene::check_title(command.title());
            scene_.set_title(command.title());
        }
        if (!command.has_gravity_x() && !command.has_gravity_y()) return;
        v1::Vector gravity;
        to_wire(scene_.settings().gravity, &gravity);
        if (command.has_gravity_x()) gravity.set_x(command.gravity_x());
        if (command.has_gravity_y()) gravity.set_y(command.gravity_y());
        set_gravity(finite(gravity, "gravity"));
    }

    Transaction& scene_;
    const Permit& permit_;
};

void plan_batch(const v1::Batch& batch, Transaction& scene, const Permit& permit, v1::Reply& reply) {
    Planner planner(scene, permit);
    if (batch.edits_size() > max_edits_per_batch) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a batch holds at most {} edits", max_edits_per_batch));
    }
    check_batch_parts(batch, scene, permit);
    for (int index = 0; index < batch.edits_size(); ++index) {
        abandon_if(permit.stop);
        v1::Reply part;
        try {
            planner.plan(batch.edits(index), part);
        } catch (const Refusal& refusal) {
            throw Refusal(refusal.reason(), fmt::format("edit {} of the batch: {}", index + 1, refusal.what()));
        }
        if (part.has_added()) *reply.add_batch_added() = part.added();
    }
}

}  // namespace

void plan_edit(const v1::Command& command, Transaction& scene, const Permit& permit, v1::Reply& reply) {
    if (command.has_batch()) {
        plan_batch(command.batch(), scene, permit, reply);
    } else {
        Planner(scene, permit).plan(command, reply);
    }
    check_machines(scene, permit);
}

}  // namespace tautline::room
