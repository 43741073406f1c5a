#include "server/scene/export.hpp"

#include <fmt/format.h>

#include "common/program/state_line.hpp"
#include "server/physics/routing.hpp"
#include "server/scene/values.hpp"

namespace tautline::scene {
namespace {

/// Writes one part a line, and leaves out the keys that have their defaults.
class Exporter {
public:
    Exporter(const Scene& scene, const Directory& names) : scene_(scene), world_(scene.world) {
        physics::for_each_tied_kind([&]<class Id>(Id) {
            for (const Id id : world_.ids<Id>()) {
                for (const BodyId body : bodies_along(world_.get(id))) make_up_name(body, names);
            }
        });
    }

    std::string write() {
        const physics::Settings& settings = world_.settings();
        separator_ = ",\n  ";
        out_ = fmt::format("{{\n  \"version\": {}", keys::Scene::version.most());
        if (!scene_.title.empty()) put(keys::Settings::title.name, scene_.title);
        physics::for_each_key([this](const auto& key, const auto& value) { put(key.name, value); }, settings);
        put_object(keys::Settings::bounds.name, settings.bounds);
        physics::for_each_kind([this]<class Id>(Id) { list<Id>(); });
        return std::move(out_) + "\n}\n";
    }

private:
    void make_up_name(BodyId body, const Directory& names) {
        if (!scene_.tag(body).name.empty()) return;
        std::string name = "body" + std::to_string(number(body));
        for (int attempt = 2; names.find(name) != nullptr; ++attempt) {
            name = fmt::format("body{}-{}", number(body), attempt);
        }
        made_up_names_[body] = name;
    }

    [[nodiscard]] std::string_view name_of(auto id) const { return scene_.tag(id).name; }

    [[nodiscard]] std::string_view name_of(BodyId id) const {
        const auto made_up = made_up_names_.find(id);
        return made_up != made_up_names_.end() ? made_up->second : scene_.tag(id).name;
    }

    template <class Id>
    void list() {
        const std::span<const Id> ids = world_.ids<Id>();
        if (ids.empty()) return;
        begin_member(physics::Kind<Id>::list.name);
        for (const Id id : ids) {
            out_ += id == ids.front() ? "[\n    " : ",\n    ";
            object([&] {
                if (const std::string_view name = name_of(id); !name.empty()) put("name", name);
                put_part(world_.get(id));
                if (const auto color = scene_.tag(id).color) put("color", fmt::format("#{:06x}", *color));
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

    void put_fields(const auto& part) {
        const auto put_unless_usual = [this]<class Value>(const auto& key, const Value& value) {
            if constexpr (std::is_same_v<Value, std::optional<Vec2>>) {
                if (value) put(key.name, *value);
            } else if (key.is_required || key.name == keys::Body::radius.name || value != key.usual) {
                put(key.name, value);  // A reader looks for a body's size, so that is written even if it is usual.
            }
        };
        physics::for_each_key(put_unless_usual, part);
    }

    void put_part(const auto& part) { put_fields(part); }

    void put_part(physics::Body body) {
        if (body.drive) body.velocity = {};  // It follows from the phase.
        put_fields(body);
        put_object(keys::Body::drive.name, body.drive);
    }

    void put_part(const physics::String& string) {
        const std::vector<physics::WrittenWrap> over =
            physics::write_wraps(string, [this](BodyId id) { return circle_of(world_.body(id)); });
        put_fields(string);
        if (!over.empty()) {
            if (!string.wraps) put(keys::String::wraps.name, false);  // With a route, true is the default.
            begin_member(keys::String::over.name);
            for (const physics::WrittenWrap& wrap : over) {
                out_ += &wrap == over.data() ? "[" : ", ";
                object([&] { put_wrap(wrap); });
            }
            out_ += ']';
        }
        put_object(keys::String::reel.name, string.reel);
    }

    void put_wrap(const physics::WrittenWrap& wrap) {
        put(keys::Wrap::body.name, wrap.body);
        if (wrap.turn) put(keys::Wrap::turn.name, std::string_view(values::word_for(*wrap.turn)));
        if (wrap.laps > 0) put(keys::Wrap::laps.name, std::size_t{wrap.laps});
    }

    void put_object(std::string_view name, const auto& value) {
        if (!value) return;
        begin_member(name);
        object([&] { put_fields(*value); });
    }

    void put_fields(const physics::Zone& zone) {
        std::visit([this](const auto& shape) { this->put_fields(shape); }, zone);
    }

    void begin_member(std::string_view name) {
        if (out_.back() != '{') out_ += separator_;
        append_json_string(out_, name);
        out_ += ": ";
    }

    void put(std::string_view name, const auto& value) {
        begin_member(name);
        append(value);
    }

    void append(BodyId body) { append(name_of(body)); }
    void append(std::string_view text) { append_json_string(out_, text); }
    void append(double value) { append_json_number(out_, value); }
    void append(std::size_t count) { out_ += std::to_string(count); }
    void append(Anchor anchor) { append(tautline::name_of(anchor)); }
    void append(Vec2 value) { append_json_vector(out_, value); }
    void append(bool value) { out_ += value ? "true" : "false"; }

    void append(Groups groups) {
        out_ += '[';
        groups.for_each([this](std::size_t group) {
            if (out_.back() != '[') out_ += ',';
            append(group);
        });
        out_ += ']';
    }

    const Scene& scene_;
    const physics::World& world_;
    std::map<BodyId, std::string> made_up_names_;
    const char* separator_ = "";
    std::string out_;
};

}  // namespace

std::string export_text(const Scene& scene, const Directory& names) { return Exporter(scene, names).write(); }

}  // namespace tautline::scene
