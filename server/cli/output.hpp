#pragma once

#include <string_view>

/// Results go to standard output and messages to standard error.
namespace tautline::cli {

/// These two throw Failure if the results cannot be written, so that a full disk is not taken for success.
void print_result(std::string_view text);
void flush_results();

/// Prints one line under the program's name.
void print_message(std::string_view message);

}  // namespace tautline::cli
