#include "server/scene/change.hpp"

#include <tuple>

#include "server/physics/geometry/box.hpp"
#include "server/scene/draft.hpp"
#include "server/scene/fault.hpp"
#include "server/scene/json.hpp"
#include "server/scene/wording.hpp"

namespace tautline::scene {
namespace {

template <class Id>
Label label_of(const std::map<Id, Label>& labels, Id id) {
    const auto found = labels.find(id);
    return found != labels.end() ? found->second : Label{};
}

struct Changer {
    std::string_view fields;
    Scene& scene;
    Directory& names;
    const CheckTie& check_tie;

    void operator()(BodyId id) const {
        const BodyDraft draft = read_changes(fields, BodyDraft{scene.world.body(id), label_of(scene.bodies, id)});
        const std::optional<physics::Box>& bounds = scene.world.settings().bounds;
        if (!draft.fixed && bounds && is_finite(draft.position) && !physics::encloses(*bounds, draft.position)) {
            throw ContentFault({.key = "position"}, "is outside the scene's bounds, where the body would be lost");
        }
        commit(id, static_cast<const physics::Body&>(draft), draft, scene.bodies);
    }

    void operator()(StringId id) const {
        const physics::String old = scene.world.string(id);
        const StringDraft draft = read_changes(fields, StringDraft{label_of(scene.strings, id), "", "", old.length,
                                                                   old.restitution, old.offset_a, old.offset_b});
        const physics::String string{end(draft.a, "a", old.a), end(draft.b, "b", old.b), *draft.length,
                                     draft.restitution,        draft.offset_a,           draft.offset_b};
        commit(id, string, draft, scene.strings);
    }

    void operator()(WallId id) const {
        const WallDraft draft = read_changes(fields, WallDraft{scene.world.wall(id), label_of(scene.walls, id)});
        commit(id, static_cast<const physics::Wall&>(draft), draft, scene.walls);
    }

    void operator()(ZoneId id) const {
        const ZoneDraft draft = read_changes(fields, ZoneDraft{label_of(scene.zones, id), scene.world.zone(id)});
        commit(id, draft.shape, draft, scene.zones);
    }

    void operator()(const Rope& /*rope*/) const {
        throw ContentFault({}, "a rope has no fields of its own; set its beads or links, such as NAME.bead1");
    }

    [[nodiscard]] BodyId end(const std::string& name, const char* key, BodyId otherwise) const {
        if (name.empty()) return otherwise;
        const BodyId id = names.find_body(name);
        if (id == BodyId{}) throw ContentFault({.key = key}, "no body is named " + in_quotes(name));
        check_tie(id);
        return id;
    }

    template <class Id, class Kind>
    void commit(Id id, const Kind& part, const Label& label, std::map<Id, Label>& labels) const {
        const std::string old_name(name_of(labels, id));
        if (const Part* owner = label.name != old_name ? names.find(label.name) : nullptr) {
            throw ContentFault({.key = "name"}, in_quotes(label.name) + " is already the name of a " + kind_of(*owner));
        }
        try {
            scene.world.set(id, part);
        } catch (const physics::WorldError& error) {
            throw ContentFault({.key = error.field()}, error.what());
        }
        names.erase(old_name);
        names.enter(label.name, id);
        if (!label.name.empty() || label.color) labels[id] = label;
    }
};

}  // namespace

void change(const Part& part, std::string_view fields, Scene& scene, Directory& names, const CheckTie& check_tie) {
    const std::size_t start = fields.find_first_not_of(" \t\r\n");
    if (start != std::string_view::npos && fields[start] != '{') {
        throw TextFault(start, R"(the fields are one object in braces, such as {"mass": 2})");
    }
    // Wording a ContentFault reads the text again, so one may be thrown only once the text is known to be JSON.
    std::ignore = json::read(fields, [](const std::string& /*section*/, const json::Node& /*entry*/) {});
    std::visit(Changer{fields, scene, names, check_tie}, part);
}

}  // namespace tautline::scene
