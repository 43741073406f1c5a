#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <tautline/printable.hpp>

#include "common/program/read_number.hpp"

// What both programs' command lines share. CLI11 is slow to compile, so include this only from a main.
namespace tautline {

/// CLI11's own range check lets NaN through.
inline CLI::Validator number_between(double least, double most) {
    const auto check = [least, most](const std::string& text) -> std::string {
        const std::optional<double> value = read_number(text);
        if (value && *value >= least && *value <= most) return {};
        std::ostringstream message;
        message << "must be a number from " << least << " to " << most << ", not \"" << text << '"';
        return message.str();
    };
    return {check, ""};
}

/// CLI11 reports a missing verb or option before a word it does not know, though that word is usually the cause.
inline std::string explain_usage(const CLI::ParseError& error, const CLI::App& program) {
    const std::vector<std::string> unknown = program.remaining(true);
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    if (!chosen.empty()) {
        const std::string cause = unknown.empty() ? error.what() : "unexpected \"" + unknown.front() + '"';
        return printable(cause) + "; see `" + program.get_name() + ' ' + chosen.front()->get_name() + " --help`";
    }
    std::string verbs;
    for (const CLI::App* verb : program.get_subcommands({})) verbs += (verbs.empty() ? "" : ", ") + verb->get_name();
    const std::string cause = unknown.empty() ? "a verb is needed" : '"' + unknown.front() + "\" is not a verb";
    return printable(cause) + "; choose from " + verbs;
}

}  // namespace tautline
