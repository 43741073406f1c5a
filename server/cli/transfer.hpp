#pragma once

#include <string>

namespace tautline::cli {

struct TransferOptions {
    std::string data;
    std::string database;
    bool replaces = false;
};

// Copy a data folder's rooms into a database, and back. They throw store::StoreError.
void import_rooms(const TransferOptions& options);
void export_rooms(const TransferOptions& options);

}  // namespace tautline::cli
