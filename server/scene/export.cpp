#include "server/scene/export.hpp"

#include <fmt/format.h>

#include "common/program/state_line.hpp"
#include "server/scene/limits.hpp"

namespace tautline::scene {
namespace {

/// Writes one part a line, and leaves out the keys that have their defaults.
class Exporter {
public:
    Exporter(const Scene& scene, const Directory& names) : scene_(scene), world_(scene.world) {
        for (const StringId id : world_.string_ids()) {
            const physics::String string = world_.string(id);
            for (const BodyId end : {string.a, string.b}) {
                if (!name_of(scene.bodies, end).empty()) continue;
                std::string name = "body" + std::to_string(number(end));
                for (int attempt = 2; names.find(name) != nullptr; ++attempt) {
                    name = fmt::format("body{}-{}", number(end), attempt);
                }
                made_up_names_[end] = name;
            }
        }
    }

    std::string write() {
        const physics::Settings& settings = world_.settings();
        separator_ = ",\n  ";
        out_ = fmt::format("{{\n  \"version\": {}", limits::format_version);
        put("title", scene_.title, {});
        put("gravity", settings.gravity);
        put("tick_rate", settings.tick_rate);
        if (settings.bounds) {
            key("bounds");
            object([&] { put_fields(*settings.bounds); });
        }
        list("bodies", world_.body_ids(), scene_.bodies);
        list("strings", world_.string_ids(), scene_.strings);
        list("walls", world_.wall_ids(), scene_.walls);
        list("zones", world_.zone_ids(), scene_.zones);
        return std::move(out_) + "\n}\n";
    }

private:
    [[nodiscard]] std::string_view body_name(BodyId id) const {
        const auto made_up = made_up_names_.find(id);
        return made_up != made_up_names_.end() ? made_up->second : name_of(scene_.bodies, id);
    }

    template <class Id>
    void list(const char* section, std::span<const Id> ids, const std::map<Id, Label>& labels) {
        if (ids.empty()) return;
        key(section);
        for (const Id id : ids) {
            out_ += id == ids.front() ? "[\n    " : ",\n    ";
            object([&] {
                if constexpr (std::is_same_v<Id, BodyId>) {
                    put("name", body_name(id), {});
                } else {
                    put("name", name_of(labels, id), {});
                }
                put_fields(id);
                const auto label = labels.find(id);
                if (label != labels.end() && label->second.color) {
                    put("color", fmt::format("#{:06x}", *label->second.color));
                }
            });
        }
        out_ += "\n  ]";
    }

    void object(const auto& fill) {
        const char* outer = std::exchange(separator_, ", ");
        out_ += '{';
        fill();
        out_ += '}';
        separator_ = outer;
    }

    void put_fields(BodyId id) {
        const physics::Body body = world_.body(id);
        const physics::Body usual;
        put("position", body.position);
        put("velocity", body.velocity, usual.velocity);
        put("radius", body.radius);
        put("mass", body.mass, usual.mass);
        put("fixed", body.fixed, usual.fixed);
        put("restitution", body.restitution, usual.restitution);
        put("friction", body.friction, usual.friction);
        put("drag", body.drag, usual.drag);
        put("deceleration", body.deceleration, usual.deceleration);
        put("force", body.force, usual.force);
    }

    void put_fields(StringId id) {
        const physics::String string = world_.string(id);
        const physics::String usual;
        put("a", body_name(string.a));
        put("b", body_name(string.b));
        put("length", string.length);
        put("restitution", string.restitution, usual.restitution);
        put("offset_a", string.offset_a, usual.offset_a);
        put("offset_b", string.offset_b, usual.offset_b);
    }

    void put_fields(WallId id) {
        const physics::Wall wall = world_.wall(id);
        const physics::Wall usual;
        put("a", wall.a);
        put("b", wall.b);
        put("restitution", wall.restitution, usual.restitution);
        put("friction", wall.friction, usual.friction);
    }

    void put_fields(ZoneId id) {
        std::visit([this](const auto& shape) { put_fields(shape); }, world_.zone(id));
    }

    void put_fields(const physics::Circle& circle) {
        put("center", circle.center);
        put("radius", circle.radius);
    }

    void put_fields(const physics::Box& box) {
        put("min", box.min);
        put("max", box.max);
    }

    void key(const char* name) {
        if (out_.back() != '{') out_ += separator_;
        append_json_string(out_, name);
        out_ += ": ";
    }

    template <class Value>
    void put(const char* name, const Value& value, const Value& usual) {
        if (value != usual) put(name, value);
    }

    void put(const char* name, const auto& value) {
        key(name);
        append(value);
    }

    void append(std::string_view text) { append_json_string(out_, text); }
    void append(double value) { append_json_number(out_, value); }
    void append(Vec2 value) { append_json_vector(out_, value); }
    void append(bool value) { out_ += value ? "true" : "false"; }

    const Scene& scene_;
    const physics::World& world_;
    std::map<BodyId, std::string> made_up_names_;
    const char* separator_ = "";
    std::string out_;
};

}  // namespace

std::string export_text(const Scene& scene, const Directory& names) { return Exporter(scene, names).write(); }

}  // namespace tautline::scene
