#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "common/program/state_line.hpp"
#include "server/cli/report.hpp"
#include "server/scene/event_facts.hpp"

namespace tautline::cli {
namespace {

/// The cells of one row. Those that mean nothing for its kind stay empty.
struct Row {
    std::string_view kind;
    double time = 0;
    std::optional<scene::NamedPart> part;
    std::optional<Vec2> position;
    std::optional<Vec2> velocity;
    std::optional<double> tension;
    std::optional<double> kinetic_energy;
    std::optional<double> potential_energy;
    std::optional<double> total_energy;
    std::optional<Vec2> momentum;
    std::optional<scene::NamedPart> other;
    std::optional<double> impulse;
    std::optional<Vec2> normal;
};

/// Spreadsheets run a cell that starts with one of these signs, even in quotes, and some trim spaces first.
bool looks_like_formula(std::string_view text) {
    constexpr auto signs =
        std::to_array<std::string_view>({"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"});
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return std::ranges::any_of(signs, [text](std::string_view sign) { return text.starts_with(sign); });
}

void append_cell(std::string& out, std::optional<double> value) {
    out += ',';
    if (value) append_json_number(out, *value);
}

void append_cells(std::string& out, std::optional<Vec2> value) {
    append_cell(out, value ? std::optional(value->x) : std::nullopt);
    append_cell(out, value ? std::optional(value->y) : std::nullopt);
}

void append_cells(std::string& out, const std::optional<scene::NamedPart>& part) {
    out += ',';
    if (part) out += std::to_string(part->id);
    out += ',';
    if (!part || part->name.empty()) return;
    out += looks_like_formula(part->name) ? "\"'" : "\"";
    for (const char c : part->name) out.append(c == '"' ? 2 : 1, c);
    out += '"';
}

class CsvReport final : public Report {
public:
    explicit CsvReport(Extras extras) : extras_(extras) {}

    std::string_view write(const scene::Scene& scene, const NotedEvents& events) override {
        text_.clear();
        if (!has_header_) add_header();
        tick_ = std::to_string(scene.world.tick());
        for (const auto& [time, facts] : events) add_event(time, facts);
        add_bodies(scene);
        if (extras_.tensions) physics::for_each_tied_kind([&]<class Id>(Id) { add_tensions<Id>(scene); });
        if (extras_.energy || extras_.momentum) add_world(scene.world);
        return text_;
    }

private:
    void add_header() {
        text_ += "tick,time,kind,id,name,x,y,vx,vy";
        if (extras_.tensions) text_ += ",tension";
        if (extras_.energy) text_ += ",kinetic_energy,potential_energy,total_energy";
        if (extras_.momentum) text_ += ",momentum_x,momentum_y";
        if (extras_.events) text_ += ",other_kind,other_id,other_name,impulse,normal_x,normal_y";
        text_ += '\n';
        has_header_ = true;
    }

    void add_row(const Row& row) {
        text_ += tick_;
        append_cell(text_, row.time);
        text_ += ',';
        text_ += row.kind;
        append_cells(text_, row.part);
        append_cells(text_, row.position);
        append_cells(text_, row.velocity);
        if (extras_.tensions) append_cell(text_, row.tension);
        if (extras_.energy) {
            for (const auto& energy : {row.kinetic_energy, row.potential_energy, row.total_energy}) {
                append_cell(text_, energy);
            }
        }
        if (extras_.momentum) append_cells(text_, row.momentum);
        if (extras_.events) {
            text_ += ',';
            if (row.other) text_ += row.other->kind;
            append_cells(text_, row.other);
            append_cell(text_, row.impulse);
            append_cells(text_, row.normal);
        }
        text_ += '\n';
    }

    void add_event(double time, const scene::EventFacts& facts) {
        add_row({.kind = facts.kind,
                 .time = time,
                 .part = facts.subject,
                 .position = facts.point,
                 .other = facts.other,
                 .impulse = facts.impulse,
                 .normal = facts.normal});
    }

    void add_bodies(const scene::Scene& scene) {
        const std::span<const physics::Motion> motions = scene.world.motions();
        const std::span<const BodyId> ids = scene.world.body_ids();
        for (std::size_t i = 0; i < ids.size(); ++i) {
            add_row({.kind = "body",
                     .time = scene.world.time(),
                     .part = scene::NamedPart{.id = number(ids[i]), .name = scene.tag(ids[i]).name},
                     .position = motions[i].position,
                     .velocity = motions[i].velocity});
        }
    }

    template <class Id>
    void add_tensions(const scene::Scene& scene) {
        for (const Id id : scene.world.ids<Id>()) {
            add_row({.kind = physics::Kind<Id>::name,
                     .time = scene.world.time(),
                     .part = scene::NamedPart{.id = number(id), .name = scene.tag(id).name},
                     .tension = scene.world.tension(id)});
        }
    }

    void add_world(const physics::World& world) {
        const double kinetic = world.kinetic_energy();
        const double potential = world.potential_energy();
        add_row({.kind = "world",
                 .time = world.time(),
                 .kinetic_energy = kinetic,
                 .potential_energy = potential,
                 .total_energy = kinetic + potential,
                 .momentum = world.momentum()});
    }

    Extras extras_;
    bool has_header_ = false;
    std::string tick_;
    std::string text_;
};

}  // namespace

std::unique_ptr<Report> make_csv_report(Extras extras) { return std::make_unique<CsvReport>(extras); }

}  // namespace tautline::cli
