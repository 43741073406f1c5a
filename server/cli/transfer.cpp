#include "server/cli/transfer.hpp"

#include <fmt/format.h>
#include <tautline/printable.hpp>

#include "server/cli/output.hpp"
#include "server/store/postgres/database.hpp"
#include "server/store/postgres/transfer.hpp"

namespace tautline::cli {
namespace {

void tell_of_copies(std::size_t rooms, const std::string& target) {
    print_result(fmt::format("Copied {} {} into {}.\n", rooms, rooms == 1 ? "room" : "rooms", printable(target)));
    flush_results();
}

}  // namespace

void import_rooms(const TransferOptions& options) {
    store::postgres::Database database(options.database);
    tell_of_copies(import_folder(options.data, *database.connect(), options.replaces), "the database");
}

void export_rooms(const TransferOptions& options) {
    store::postgres::Database database(options.database);
    tell_of_copies(export_folder(*database.connect(), options.data), options.data);
}

}  // namespace tautline::cli
