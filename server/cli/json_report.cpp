#include <string>
#include <vector>

#include "common/program/state_line.hpp"
#include "server/cli/report.hpp"
#include "server/scene/event_facts.hpp"

namespace tautline::cli {
namespace {

void append_key(std::string& out, std::string_view key) {
    if (out.back() != '{') out += ',';
    append_json_string(out, key);
    out += ':';
}

void append_member(std::string& out, std::string_view key, double value) {
    append_key(out, key);
    append_json_number(out, value);
}

void append_member(std::string& out, std::string_view key, Vec2 value) {
    append_key(out, key);
    append_json_vector(out, value);
}

void append_member(std::string& out, std::string_view key, const scene::NamedPart& part) {
    append_key(out, key);
    out += '{';
    append_json_identity(out, part.id, part.name);
    out += '}';
}

template <class Id>
std::string tensions_json(const scene::Scene& scene) {
    std::string out = "[";
    for (const Id id : scene.world.ids<Id>()) {
        out += out.size() == 1 ? "{" : ",{";
        append_json_identity(out, number(id), scene.tag(id).name);
        append_member(out, "tension", scene.world.tension(id));
        out += '}';
    }
    return std::move(out) + ']';
}

std::string energy_json(const physics::World& world) {
    const double kinetic = world.kinetic_energy();
    const double potential = world.potential_energy();
    std::string out = "{";
    append_member(out, "kinetic", kinetic);
    append_member(out, "potential", potential);
    append_member(out, "total", kinetic + potential);
    return std::move(out) + '}';
}

std::string events_json(const NotedEvents& events) {
    std::string out = "[";
    for (const auto& [time, facts] : events) {
        out += out.size() == 1 ? "{" : ",{";
        append_key(out, "kind");
        append_json_string(out, facts.kind);
        append_member(out, "time", time);
        if (facts.subject) append_member(out, facts.subject->kind, *facts.subject);
        if (facts.other) {
            const bool is_second_body = facts.other->kind == facts.subject.value().kind;
            append_member(out, is_second_body ? "other_body" : facts.other->kind, *facts.other);
        }
        if (facts.impulse) append_member(out, "impulse", *facts.impulse);
        if (facts.point) append_member(out, "point", *facts.point);
        if (facts.normal) append_member(out, "normal", *facts.normal);
        out += '}';
    }
    return std::move(out) + ']';
}

class JsonReport final : public Report {
public:
    explicit JsonReport(Extras extras) : extras_(extras) {}

    std::string_view write(const scene::Scene& scene, const NotedEvents& events) override {
        const physics::World& world = scene.world;
        line_.begin(world.tick(), world.time());
        const std::span<const physics::Motion> motions = world.motions();
        const std::span<const BodyId> ids = world.body_ids();
        for (std::size_t i = 0; i < ids.size(); ++i) {
            line_.add_body(ids[i], scene.tag(ids[i]).name, motions[i].position, motions[i].velocity);
        }
        physics::for_each_tied_kind([&]<class Id>(Id) {
            const bool is_listed = std::is_same_v<Id, StringId> || world.next_id<Id>() != Id{1};
            if (extras_.tensions && is_listed) line_.add_member(physics::Kind<Id>::list.name, tensions_json<Id>(scene));
        });
        if (extras_.energy) line_.add_member("energy", energy_json(world));
        if (extras_.momentum) {
            std::string momentum;
            append_json_vector(momentum, world.momentum());
            line_.add_member("momentum", momentum);
        }
        if (extras_.events || !events.empty()) line_.add_member("events", events_json(events));
        return line_.finish();
    }

private:
    Extras extras_;
    StateLine line_;
};

}  // namespace

std::unique_ptr<Report> make_json_report(Extras extras) { return std::make_unique<JsonReport>(extras); }

}  // namespace tautline::cli
