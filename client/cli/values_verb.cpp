#include <set>
#include <stdexcept>

#include <nlohmann/json.hpp>
#include <tautline/printable.hpp>

#include "client/cli/output.hpp"
#include "client/cli/room_text.hpp"
#include "client/cli/verb.hpp"

namespace tautline::client_cli {
namespace {

constexpr const char* example = R"('{"red": 3, "turn": "Ann", "winner": null}')";

/// Throws std::invalid_argument.
ValueChanges read_changes(const std::string& text) {
    std::set<std::string> names;
    const auto refuse_repeats = [&](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& name) {
        if (depth == 1 && event == nlohmann::json::parse_event_t::key && !names.insert(name.get<std::string>()).second)
            throw std::invalid_argument("the value \"" + printable(name.get<std::string>()) + "\" is given twice");
        return true;
    };
    const auto object = nlohmann::json::parse(text, refuse_repeats, /*allow_exceptions=*/false);
    if (!object.is_object())
        throw std::invalid_argument(std::string("the values are one JSON object, such as ") + example);
    ValueChanges changes;
    for (const auto& [name, value] : object.items()) {
        if (value.is_structured()) {
            throw std::invalid_argument("the value \"" + printable(name) +
                                        "\" must be a number, a text, true or false, or null to remove it");
        }
        std::optional<Value>& change = changes[name];
        if (value.is_number()) change = value.get<double>();
        if (value.is_string()) change = value.get<std::string>();
        if (value.is_boolean()) change = value.get<bool>();
    }
    return changes;
}

void run_values(const Arguments& given, const Join& join) {
    const ValueChanges changes = given.has("JSON") ? read_changes(given.text("JSON")) : ValueChanges();
    Client client = join();
    if (!changes.empty()) client.set_values(changes);
    print(json_of(client.room().values) + '\n');
}

}  // namespace

Verb values_verb() {
    return {
        "values",
        "Print the room's values, such as a score, after any changes",
        {{"JSON", std::string("Those to set, or with null to remove, as in ") + example, Parameter::Kind::text, true}},
        run_values};
}

}  // namespace tautline::client_cli
