#include "server/room/copies/columns.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "server/physics/validate.hpp"
#include "server/room/copies/column_names.hpp"
#include "server/room/outcome.hpp"

namespace tautline::room {
namespace {

using Column = Columns::Column;
using ColumnList = std::span<const Column>;

/// `Part` may be const.
template <class Part>
auto& number_in(Part& part, const Column& column) {
    std::conditional_t<std::is_const_v<Part>, const double, double>* found = nullptr;
    std::uint8_t count = 0;
    const auto look = [&]<class Value>(const auto& /*key*/, Value& value) {
        if (count++ != column.key) return;
        if constexpr (std::is_same_v<std::remove_const_t<Value>, double>) found = &value;
        if constexpr (std::is_same_v<std::remove_const_t<Value>, Vec2>) found = column.is_y ? &value.y : &value.x;
    };
    physics::for_each_key(look, part);
    assert(found != nullptr && "a column's key holds a number or a vector");
    return *found;
}

double reading_of(const physics::World& world, const Column& column) {
    switch (column.quantity) {
        case Columns::Quantity::kinetic_energy:
            return world.kinetic_energy();
        case Columns::Quantity::potential_energy:
            return world.potential_energy();
        case Columns::Quantity::momentum:
            return column.is_y ? world.momentum().y : world.momentum().x;
        default:
            return world.time();
    }
}

void read_group(const physics::World& world, std::monostate /*itself*/, ColumnList columns, std::span<double> row) {
    for (const Column& column : columns) row[column.place] = reading_of(world, column);
}

template <class Id>
void read_group(const physics::World& world, Id id, ColumnList columns, std::span<double> row) {
    if (!world.contains(id)) {
        for (const Column& column : columns) row[column.place] = std::numeric_limits<double>::quiet_NaN();
        return;
    }
    const physics::PartOf<Id> part = world.get(id);
    for (const Column& column : columns) {
        if (column.quantity == Columns::Quantity::key) {
            row[column.place] = number_in(part, column);
        } else if constexpr (!std::is_same_v<Id, BodyId>) {
            row[column.place] = world.tension(id);
        }
    }
}

/// `speed` is in m/s, and pays the string out if it is positive. One that is too slow for a winch stops it.
std::optional<physics::Reel> reel_for(double speed) {
    if (std::abs(speed) < keys::Reel::speed.min) return std::nullopt;
    if (std::abs(speed) > keys::Reel::speed.max) {
        throw physics::WorldError(
            physics::WorldError::Reason::out_of_range, "reel_speed",
            fmt::format("must be at most {:g} m/s either way, not {:g}", keys::Reel::speed.max, speed));
    }
    return physics::Reel{speed > 0 ? keys::Reel::to.max : keys::Reel::to.min, std::abs(speed)};
}

/// An impulse comes last, and so meets the new mass and velocity.
template <class Part>
Part changed(Part part, ColumnList columns, std::span<const double> row) {
    std::optional<Vec2> impulse;
    for (const Column& column : columns) {
        const double value = row[column.place];
        if (column.quantity == Columns::Quantity::key) {
            number_in(part, column) = value;
        } else if constexpr (std::is_same_v<Part, physics::String>) {
            part.reel = reel_for(value);
        } else {
            impulse = impulse.value_or(Vec2{}) + (column.is_y ? Vec2{0, value} : Vec2{value, 0});
        }
    }
    if constexpr (std::is_same_v<Part, physics::Body>) {
        if (impulse) part.velocity = physics::velocity_after(*impulse, part);
    }
    return part;
}

/// Calls `take(id, part)` with the owner as the row would leave it, unless the world has lost that.
void offer_change(const Columns::Owner& owner, ColumnList columns, std::span<const double> row,
                  const physics::World& world, const auto& take) {
    const auto offer = [&]<class Id>(Id id) {
        if constexpr (!std::is_same_v<Id, std::monostate>) {
            if (world.contains(id)) take(id, changed(world.get(id), columns, row));
        }
    };
    std::visit(offer, owner);
}

}  // namespace

Columns::Columns(const google::protobuf::RepeatedPtrField<std::string>& names, Use use, const LiveScene& scene) {
    std::map<Owner, std::size_t> group_of;
    std::set<std::tuple<Owner, Quantity, std::uint8_t, bool>> written;
    for (const std::string& name : names) {
        std::vector<NamedColumn> found = columns_named(name, use, scene);
        if (width() + found.size() > max_columns || std::cmp_greater(names.size(), max_columns))
            throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a row has at most {} columns", max_columns));
        described_.add_widths(static_cast<std::uint32_t>(found.size()));
        for (NamedColumn& one : found) {
            if (use == Use::writing &&
                !written.emplace(one.owner, one.column.quantity, one.column.key, one.column.is_y).second)
                throw Refusal(v1::Refusal::INVALID, "column " + quoted_name(one.name) + " would be set twice");
            const auto [group, is_new] = group_of.emplace(one.owner, groups_.size());
            if (is_new) groups_.push_back({one.owner, one.owner_name});
            one.column.place = static_cast<std::uint32_t>(width());
            groups_[group->second].columns.push_back(one.column);
            described_.add_names(std::move(one.name));
        }
    }
}

void Columns::read(const physics::World& world, std::span<double> row) const {
    for (const Group& group : groups_)
        std::visit([&](auto id) { read_group(world, id, group.columns, row); }, group.owner);
}

void Columns::check(std::span<const double> row, const physics::World& world, std::size_t copy) const {
    for (std::size_t place = 0; place < row.size(); ++place) {
        if (std::isfinite(row[place])) continue;
        throw Refusal(v1::Refusal::NOT_FINITE, fmt::format("copy {}: {} must be finite, not NaN or infinite", copy,
                                                           quoted_name(described_.names(static_cast<int>(place)))));
    }
    for (const Group& group : groups_) {
        try {
            offer_change(group.owner, group.columns, row, world, []<class Id>(Id /*id*/, const auto& part) {
                physics::validate(part);
                if constexpr (std::is_same_v<Id, BodyId>) physics::validate_path(part);
            });
        } catch (const physics::WorldError& error) {
            throw Refusal(
                v1::Refusal::OVER_LIMIT,
                fmt::format("copy {}: {} {}", copy, quoted_name(group.name + '.' + error.field()), error.what()));
        }
    }
}

void Columns::write(std::span<const double> row, physics::World& world) const {
    for (const Group& group : groups_)
        offer_change(group.owner, group.columns, row, world, [&](auto id, const auto& part) { world.set(id, part); });
}

}  // namespace tautline::room
