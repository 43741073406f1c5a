#include "server/cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>

#include <tautline/printable.hpp>

#include "server/cli/failure.hpp"

namespace tautline::cli {
namespace {

[[noreturn]] void fail_to_write() {
    throw Failure(ExitStatus::bad_usage_or_file, "cannot write the output: " + std::generic_category().message(errno));
}

}  // namespace

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void flush_results() {
    if (std::fflush(stdout) != 0) fail_to_write();
}

void print_message(std::string_view message) { std::cerr << "tautline-server: " + printable(message) + '\n'; }

}  // namespace tautline::cli
