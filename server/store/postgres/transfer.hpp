#pragma once

#include <cstddef>
#include <filesystem>

#include "server/store/postgres/connection.hpp"

// Copies rooms between a data folder and a database, with all of their past, and leaves the source as it is. Each
// returns how many, or throws StoreError and has then copied none.
namespace tautline::store::postgres {

/// No server may have the folder. A room that the database has already is an error, unless it `replaces` those.
std::size_t import_folder(const std::filesystem::path& path, Connection& connection, bool replaces);

/// The folder must have no rooms. Each room is as it was at one moment, even while servers run it.
std::size_t export_folder(Connection& connection, const std::filesystem::path& path);

}  // namespace tautline::store::postgres
