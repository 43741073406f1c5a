#pragma once

#include <string>
#include <vector>

#include "server/room/copies/columns.hpp"

namespace tautline::room {

/// One number that a name stands for.
struct NamedColumn {
    Columns::Owner owner;
    std::string owner_name;
    Columns::Column column;  ///< Without its place.
    std::string name;        ///< In full, as in "bob.force.x".
};

/// Reads a name of the form `[PART.]QUANTITY[.x|.y]`. Throws Refusal.
[[nodiscard]] std::vector<NamedColumn> columns_named(const std::string& name, Columns::Use use, const LiveScene& scene);

}  // namespace tautline::room
