#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <tautline/v1/journal.pb.h>

// A record as it is stored: one zstd frame, whose checksum finds the damage that SQLite cannot.
namespace tautline::store {

[[nodiscard]] std::string pack(const v1::Record& record);

/// Empty if the bytes are damaged.
[[nodiscard]] std::optional<v1::Record> unpack(std::string_view bytes);

}  // namespace tautline::store
