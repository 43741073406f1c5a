#pragma once

#include <stdexcept>
#include <string_view>

#include <tautline/client.hpp>

#include "common/program/state_line.hpp"

namespace tautline::client_cli {

/// Standard output cannot be written, as on a full disk.
class OutputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Writes to standard output at once. False if the reader has gone, as `head` does. Throws OutputError.
bool print(std::string_view text);

/// Prints the tick at which a command applied, and any new ids.
void print_receipt(const Receipt& receipt);
void print_receipt(const Added& added);
void print_receipt(const Undone& undone);

constexpr const char* routes_help = "Also print the wraps of each string, and the length of each that has a reel";

/// Prints snapshots as lines of JSON.
class SnapshotPrinter {
public:
    explicit SnapshotPrinter(bool with_routes) : with_routes_(with_routes) {}

    /// Returns and throws as `print` does.
    bool operator()(const Snapshot& snapshot);

private:
    bool with_routes_;
    StateLine line_;
};

}  // namespace tautline::client_cli
