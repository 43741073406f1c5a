#include "server/room/copies/column_names.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/program/read_number.hpp"
#include "server/room/outcome.hpp"
#include "server/scene/wording.hpp"

namespace tautline::room {
namespace {

using Quantity = Columns::Quantity;
using Owner = Columns::Owner;
using Use = Columns::Use;

/// Something that a part, or the world, has.
struct Offer {
    std::string_view name;
    Columns::Column column;
    bool is_vector = false;
    std::optional<Use> only_use{};
};

std::vector<Offer> offers_of(std::monostate /*world*/) {
    return {{"time", {Quantity::time}, false, Use::reading},
            {"kinetic_energy", {Quantity::kinetic_energy}, false, Use::reading},
            {"potential_energy", {Quantity::potential_energy}, false, Use::reading},
            {"momentum", {Quantity::momentum}, true, Use::reading}};
}

template <class Id>
std::vector<Offer> offers_of(Id /*kind*/) {
    std::vector<Offer> offers;
    std::uint8_t count = 0;
    const physics::PartOf<Id> part;
    const auto offer = [&]<class Value>(const auto& key, const Value& /*value*/) {
        constexpr bool is_vector = std::is_same_v<Value, Vec2>;
        if (is_vector || std::is_same_v<Value, double>) offers.push_back({key.name, {Quantity::key, count}, is_vector});
        ++count;
    };
    physics::for_each_key(offer, part);
    if (std::is_same_v<Id, BodyId>) offers.push_back({"impulse", {Quantity::impulse}, true, Use::writing});
    if (std::is_same_v<Id, StringId>) offers.push_back({"reel_speed", {Quantity::reel_speed}, false, Use::writing});
    if (!std::is_same_v<Id, BodyId>) offers.push_back({"tension", {Quantity::tension}, false, Use::reading});
    return offers;
}

/// A name, taken apart from the right, since a part's own may have dots in it.
class ColumnName {
public:
    ColumnName(const std::string& name, Use use, const LiveScene& scene) : name_(name), use_(use), scene_(scene) {
        std::string_view rest = name;
        if (rest.ends_with(".x") || rest.ends_with(".y")) {
            axis_ = rest.back();
            rest.remove_suffix(2);
        }
        const std::size_t dot = rest.rfind('.');
        quantity_ = rest.substr(dot + 1);
        if (dot != std::string_view::npos) part_ = rest.substr(0, dot);
    }

    [[nodiscard]] std::vector<NamedColumn> columns() const {
        std::vector<NamedColumn> found;
        if (part_) {
            add(find_owner(*part_), std::string(*part_), found);
        } else if (const std::vector<Offer> offers = offers_of(BodyId{});
                   std::ranges::count(offers, quantity_, &Offer::name) > 0) {
            for (const BodyId body : scene_.world().body_ids()) {
                const std::string& name = scene_.scene().tag(body).name;
                if (!is_fixed(body)) add(body, name.empty() ? '#' + std::to_string(number(body)) : name, found);
            }
        } else {
            if (scene_.names().find(quantity_) != nullptr)
                refuse(fmt::format("say what of that part is meant, as in \"{}.position\"", quantity_));
            add({}, "", found);
        }
        return found;
    }

private:
    [[noreturn]] void refuse(const std::string& cause, v1::Refusal::Reason reason = v1::Refusal::INVALID) const {
        throw Refusal(reason, fmt::format("column {}: {}", quoted_name(name_), cause));
    }

    [[nodiscard]] bool is_fixed(BodyId body) const { return scene_.world().body(body).fixed; }

    [[nodiscard]] Owner find_owner(std::string_view name) const {
        if (const scene::Part* part = scene_.names().find(name)) {
            const auto as_owner = [&]<class Id>(const Id& id) -> Owner {
                if constexpr (std::is_constructible_v<Owner, Id>) return id;
                refuse(fmt::format("only bodies, strings, rods and springs have columns, and that is a {}",
                                   scene::kind_of(*part)));
            };
            return std::visit(as_owner, *part);
        }
        const BodyId id{name.starts_with('#') ? read_count(std::string(name.substr(1))).value_or(0) : 0};
        if (scene_.world().contains(id)) return id;
        refuse("nothing is named " + quoted_name(name), v1::Refusal::UNKNOWN_BODY);
    }

    [[nodiscard]] Offer find_offer(const Owner& owner) const {
        scene::Suggestion suggestion(quantity_);
        std::vector<std::string_view> usable;
        for (const Offer& offer : std::visit([](auto id) { return offers_of(id); }, owner)) {
            const bool is_usable = offer.only_use.value_or(use_) == use_;
            if (offer.name == quantity_ && is_usable) return offer;
            if (offer.name == quantity_)
                refuse(use_ == Use::reading ? "that can only be set" : "that can only be read");
            if (is_usable) usable.push_back(offer.name);
        }
        if (!part_) usable.insert(usable.end(), {"position", "velocity"});
        for (const std::string_view name : usable) suggestion.consider(name);
        refuse("there is no " + quoted_name(quantity_) + "; " +
               suggestion.question_or(fmt::format("there are {}", fmt::join(usable, ", "))));
    }

    void add(const Owner& owner, const std::string& owner_name, std::vector<NamedColumn>& found) const {
        const Offer offer = find_offer(owner);
        if (axis_ && !offer.is_vector) refuse("that is one number, and has no axes");
        const auto* body = std::get_if<BodyId>(&owner);
        const bool moves_it = quantity_ == "impulse" || quantity_ == "force" || quantity_ == "velocity";
        if (body != nullptr && use_ == Use::writing && moves_it && is_fixed(*body))
            refuse("that body is fixed", v1::Refusal::FIXED_BODY);

        const std::string stem = (owner_name.empty() ? "" : owner_name + '.') + std::string(quantity_);
        if (!offer.is_vector) return found.push_back({owner, owner_name, offer.column, stem});
        for (const char axis : {'x', 'y'}) {
            if (axis_.value_or(axis) != axis) continue;
            found.push_back({owner, owner_name, offer.column, stem + '.' + axis});
            found.back().column.is_y = axis == 'y';
        }
    }

    std::string_view name_;
    Use use_;
    const LiveScene& scene_;
    std::optional<std::string_view> part_;
    std::string_view quantity_;
    std::optional<char> axis_;
};

}  // namespace

std::vector<NamedColumn> columns_named(const std::string& name, Use use, const LiveScene& scene) {
    return ColumnName(name, use, scene).columns();
}

}  // namespace tautline::room
