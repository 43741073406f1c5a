#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "common/program/read_number.hpp"
#include "server/physics/routing.hpp"
#include "server/scene/directory.hpp"

namespace tautline::scene {

/// A running scene, as a piece that is added to it or a change to one of its parts sees it.
class SceneView {
public:
    SceneView() = default;
    SceneView(const SceneView&) = delete;
    SceneView& operator=(const SceneView&) = delete;
    virtual ~SceneView() = default;

    [[nodiscard]] virtual const physics::Settings& settings() const = 0;
    [[nodiscard]] virtual std::optional<Part> find(std::string_view name) const = 0;
    [[nodiscard]] virtual std::optional<physics::Body> find(BodyId id) const = 0;
    [[nodiscard]] virtual BodyId next_body() const = 0;

    /// For suggesting one after a typing mistake. It takes a pass over the scene.
    [[nodiscard]] virtual std::map<BodyId, std::string_view> named_bodies() const = 0;

    /// 0 if no body has that name.
    [[nodiscard]] BodyId find_body(std::string_view name) const {
        const std::optional<Part> part = find(name);
        return part && std::holds_alternative<BodyId>(*part) ? std::get<BodyId>(*part) : BodyId{};
    }

    /// The same, or by its id as in "#7", since a body may have no name.
    [[nodiscard]] BodyId find_body_or_id(std::string_view name) const {
        const BodyId named = find_body(name);
        if (named != BodyId{} || !name.starts_with('#')) return named;
        const BodyId id{read_count(std::string(name.substr(1))).value_or(0)};
        return find(id) ? id : BodyId{};
    }

    /// For physics/routing.hpp. It is valid for as long as this view.
    [[nodiscard]] physics::CircleOf circles() const {
        return [this](BodyId id) { return circle_of(find(id).value()); };
    }
};

}  // namespace tautline::scene
