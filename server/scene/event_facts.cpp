#include "server/scene/event_facts.hpp"

#include <variant>

namespace tautline::scene {
namespace {

struct Teller {
    const Scene& scene;

    template <class Id>
    [[nodiscard]] NamedPart part(Id id) const {
        return {physics::Kind<Id>::name, number(id), scene.tag(id).name};
    }

    EventFacts operator()(const physics::Impact& impact) const {
        const NamedPart other = std::visit([this](auto id) { return part(id); }, impact.other);
        return {"impact", part(impact.body), other, impact.impulse, impact.point, impact.normal};
    }
    EventFacts operator()(const physics::StringTaut& taut) const {
        return {.kind = "taut", .subject = part(taut.string), .impulse = taut.impulse};
    }
    EventFacts operator()(const physics::StringSlack& slack) const { return {"slack", part(slack.string)}; }
    EventFacts operator()(const physics::StringCaught& wrap) const {
        return {"caught", part(wrap.string), part(wrap.body)};
    }
    EventFacts operator()(const physics::StringReleased& wrap) const {
        return {"released", part(wrap.string), part(wrap.body)};
    }
    EventFacts operator()(const physics::ZoneEntered& visit) const {
        return {"entered", part(visit.body), part(visit.zone)};
    }
    EventFacts operator()(const physics::ZoneLeft& visit) const { return {"left", part(visit.body), part(visit.zone)}; }
    EventFacts operator()(const physics::BodyLost& lost) const { return {"removed", part(lost.body)}; }
    EventFacts operator()(const physics::CameToRest& /*rest*/) const { return {"rest"}; }
};

}  // namespace

EventFacts facts_of(const physics::Event& event, const Scene& scene) { return std::visit(Teller{scene}, event.what); }

}  // namespace tautline::scene
