#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <tautline/v1/command.pb.h>

#include "server/room/edit/live_scene.hpp"

namespace tautline::room {

constexpr std::size_t max_columns = 100'000;  ///< In one row.

/// What each number in a row stands for, such as "bob.force.x". It reads a row from any copy of the scene that it was
/// made for, or writes one to it. A part that a copy has lost reads as NaN, and takes nothing.
class Columns {
public:
    enum class Use : std::uint8_t { reading, writing };

    enum class Quantity : std::uint8_t {
        key,  ///< Any of a part's keys that holds a number or a vector.
        impulse,
        reel_speed,
        tension,
        time,
        kinetic_energy,
        potential_energy,
        momentum,
    };

    struct Column {
        Quantity quantity = Quantity::key;
        std::uint8_t key = 0;  ///< Counted as `for_each_key` visits them.
        bool is_y = false;
        std::uint32_t place = 0;  ///< In the row.
    };

    /// A part, or the world itself.
    using Owner = std::variant<std::monostate, BodyId, StringId, RodId, SpringId>;

    /// Throws Refusal.
    Columns(const google::protobuf::RepeatedPtrField<std::string>& names, Use use, const LiveScene& scene);

    [[nodiscard]] std::size_t width() const { return static_cast<std::size_t>(described_.names_size()); }
    [[nodiscard]] const v1::Columns& described() const { return described_; }

    void read(const physics::World& world, std::span<double> row) const;

    /// Throws Refusal unless `write` would take the row. `copy` is for the message.
    void check(std::span<const double> row, const physics::World& world, std::size_t copy) const;
    void write(std::span<const double> row, physics::World& world) const;

private:
    /// Its columns are written together, as by one `set`.
    struct Group {
        Owner owner;
        std::string name;
        std::vector<Column> columns;
    };

    std::vector<Group> groups_;
    v1::Columns described_;
};

}  // namespace tautline::room
