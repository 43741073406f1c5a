#include "server/scene/change.hpp"

#include <algorithm>
#include <tuple>

#include "server/physics/geometry/box.hpp"
#include "server/physics/validate.hpp"
#include "server/scene/draft.hpp"
#include "server/scene/fault.hpp"
#include "server/scene/json.hpp"
#include "server/scene/tying.hpp"
#include "server/scene/values.hpp"
#include "server/scene/wording.hpp"

namespace tautline::scene {
namespace {

struct Changer {
    std::string_view fields;
    const SceneView& scene;
    const CheckTie& check_tie;

    void operator()(auto& entry) const { read_changes(fields, entry); }

    void operator()(Tagged<physics::Body>& entry) const {
        physics::Body& body = entry.part;
        const std::optional<physics::Drive> drive = body.drive;
        read_changes(fields, entry);
        if (!body.fixed && body.drive == drive) body.drive.reset();
        const std::optional<physics::Box>& bounds = scene.settings().bounds;
        if (!body.fixed && bounds && is_finite(body.position) && !physics::encloses(*bounds, body.position)) {
            throw ContentFault({.key = "position"}, "is outside the scene's bounds, where the body would be lost");
        }
    }

    void operator()(Tagged<physics::Rod>& entry) const { change_tied(entry, RodDraft{}); }
    void operator()(Tagged<physics::Spring>& entry) const { change_tied(entry, SpringDraft{}); }

    void operator()(Tagged<physics::String>& entry) const {
        physics::String& string = entry.part;
        const StringDraft draft = change_tied(entry, StringDraft{{}, {}, string.reel});
        fill_in_route(string, draft, std::bind_front(&Changer::find_body, this), scene.circles());
        if (draft.over && !draft.length)
            string.length = std::max(string.length, spanned_length(string, scene.circles()));
    }

    /// Returns the draft, in which a key that has no one default is there only if it was given.
    template <class Written>
    Written change_tied(auto& entry, Written blank) const {
        Tagged<Written> draft{std::move(blank), entry.tag};
        const auto keep = []<class Value, class Member>(const auto& /*key*/, const Value& old, Member& written) {
            if constexpr (std::is_same_v<Value, Member>) written = old;
        };
        physics::for_each_key(keep, entry.part, draft.part);
        read_changes(fields, draft);
        fill_in_values(entry.part, draft.part, std::bind_front(&Changer::find_body, this));
        entry.tag = draft.tag;
        return std::move(draft.part);
    }

    [[nodiscard]] BodyId find_body(const std::string& name, std::string_view key) const {
        const BodyId id = scene.find_body_or_id(name);
        if (id != BodyId{}) {
            check_tie(id);
            return id;
        }
        Suggestion suggestion(name);
        for (const auto& [other, known] : scene.named_bodies()) suggestion.consider(known);
        const std::string advice = suggestion.question_or("");
        throw ContentFault({.key = std::string(key)},
                           "no body is named " + in_quotes(name) + (advice.empty() ? "" : "; ") + advice);
    }
};

}  // namespace

void check_syntax(std::string_view fields) {
    const std::size_t start = fields.find_first_not_of(" \t\r\n");
    if (start != std::string_view::npos && fields[start] != '{') {
        throw TextFault(start, R"(the fields are one object in braces, such as {"mass": 2})");
    }
    std::ignore = json::read(fields);
}

void check_title(const std::string& title) try {
    std::ignore = values::text({.kind = json::Node::Kind::text, .text = title}, keys::Settings::title.most());
} catch (const values::WrongValue& wrong) {
    throw physics::WorldError(physics::WorldError::Reason::out_of_range, "title", wrong.what());
}

template <class Kind>
Tagged<Kind> changed(const Tagged<Kind>& old, std::string_view fields, const SceneView& scene,
                     const CheckTie& check_tie) {
    Tagged<Kind> entry = old;
    Changer{fields, scene, check_tie}(entry);
    const std::string& name = entry.tag.name;
    if (const std::optional<Part> owner = name != old.tag.name ? scene.find(name) : std::nullopt) {
        throw ContentFault({.key = "name"}, in_quotes(name) + " is already the name of a " + kind_of(*owner));
    }
    try {
        physics::validate(entry.part);
        if constexpr (std::is_same_v<Kind, physics::Body>) physics::validate_path(entry.part);
    } catch (const physics::WorldError& error) {
        throw ContentFault({.key = error.field()}, error.what());
    }
    return entry;
}

template Tagged<physics::Body> changed(const Tagged<physics::Body>&, std::string_view, const SceneView&,
                                       const CheckTie&);
template Tagged<physics::String> changed(const Tagged<physics::String>&, std::string_view, const SceneView&,
                                         const CheckTie&);
template Tagged<physics::Wall> changed(const Tagged<physics::Wall>&, std::string_view, const SceneView&,
                                       const CheckTie&);
template Tagged<physics::Zone> changed(const Tagged<physics::Zone>&, std::string_view, const SceneView&,
                                       const CheckTie&);
template Tagged<physics::Rod> changed(const Tagged<physics::Rod>&, std::string_view, const SceneView&, const CheckTie&);
template Tagged<physics::Spring> changed(const Tagged<physics::Spring>&, std::string_view, const SceneView&,
                                         const CheckTie&);
template Tagged<physics::Label> changed(const Tagged<physics::Label>&, std::string_view, const SceneView&,
                                        const CheckTie&);

}  // namespace tautline::scene
