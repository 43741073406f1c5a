#pragma once

#include <tautline/structure.hpp>

namespace tautline {

/// Calls `visit` with each string, rod and spring. All have the ends `a` and `b`, their offsets, and a length.
void for_each_tie(const Structure& structure, const auto& visit) {
    for (const StringInfo& string : structure.strings) visit(string);
    for (const RodInfo& rod : structure.rods) visit(rod);
    for (const SpringInfo& spring : structure.springs) visit(spring);
}

}  // namespace tautline
