#pragma once

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "common/program/usage.hpp"

namespace tautline {

/// What a program says as it fails, and its exit status.
struct ProgramFailure {
    int status;
    std::string message;
};

struct ProgramDefinition {
    std::string name;
    std::string summary;
    void (*add_verbs)(CLI::App& program);              ///< Each with a callback that does its work.
    ProgramFailure (*explain)(const std::exception&);  ///< For whatever the verbs throw.
};

template <class Kind>
bool is_a(const std::exception& error) {
    return dynamic_cast<const Kind*>(&error) != nullptr;
}

/// The body of a `main`: runs the verb that `arguments` choose, and returns the exit status. A failure is one line on
/// standard error.
inline int run_program(const ProgramDefinition& definition, const std::vector<std::string>& arguments) {
    constexpr int bad_usage = 2;
    ProgramFailure failure{};
    try {
        CLI::App program(definition.summary, definition.name);
        program.set_version_flag("--version", definition.name + " " TAUTLINE_VERSION);
        program.require_subcommand(1);
        definition.add_verbs(program);
        try {
            program.parse(std::vector(arguments.rbegin(), arguments.rend()));  // CLI11 takes them from the back.
            return 0;
        } catch (const CLI::Success& help_or_version) {
            return program.exit(help_or_version);
        } catch (const CLI::ParseError& error) {
            failure = {bad_usage, explain_usage(error, program)};
        }
    } catch (const std::exception& error) {
        failure = definition.explain(error);
    }
    std::fprintf(stderr, "%s: %s\n", definition.name.c_str(), failure.message.c_str());
    return failure.status;
}

}  // namespace tautline
