#pragma once

#include <cstdint>
#include <vector>

#include <tautline/v1/group.pb.h>

#include "server/store/postgres/connection.hpp"

// The group's rulings on people, in one order. Both throw StoreError.
namespace tautline::store::postgres {

/// A server that starts knows of no older ones.
constexpr std::int64_t max_kept_rulings = 65'536;

struct StoredRuling {
    std::int64_t number = 0;
    Time made;
    v1::Ruling ruling;
};

void add_ruling(Connection& connection, const v1::Ruling& ruling);
[[nodiscard]] std::vector<StoredRuling> read_rulings(Connection& connection, std::int64_t after);

}  // namespace tautline::store::postgres
