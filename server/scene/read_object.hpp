#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "server/scene/fault.hpp"
#include "server/scene/json.hpp"
#include "server/scene/values.hpp"
#include "server/scene/wording.hpp"

/// Reads a JSON object by the keys that it may have.
///
/// `list_keys(take)` calls `take(name, is_required, read)` for each of them, where `read(value)` stores a json::Node or
/// throws values::WrongValue.
namespace tautline::scene {

/// When a part is changed, any key may be left out.
enum class Required : std::uint8_t { as_listed, none };

std::string advice_on_unknown_key(std::string_view typed, const auto& list_keys) {
    Suggestion suggestion(typed);
    std::string all;
    list_keys([&](std::string_view name, bool /*is_required*/, const auto& /*read*/) {
        suggestion.consider(name);
        all += all.empty() ? "the keys here are " : ", ";
        all += name;
    });
    return suggestion.question_or(all);
}

/// Throws ContentFault for a key that is unknown, repeated, missing or of the wrong type.
void read_object(const json::Node& object, const Place& place, Required required, const auto& list_keys) {
    constexpr std::size_t max_keys = 64;
    std::bitset<max_keys> seen;
    for (const json::Node& member : object.children) {
        const auto seen_before = seen;
        try {
            list_keys([&, index = std::size_t{0}](std::string_view name, bool, const auto& read) mutable {
                const std::size_t own = index++;
                if (name != member.key) return;
                if (seen.test(own))
                    throw values::WrongValue("the key " + in_quotes(name) + " is repeated; give it once");
                seen.set(own);
                read(member);
            });
        } catch (const values::WrongValue& wrong) {
            throw ContentFault(place.within(member.key), wrong.what());
        }
        if (seen != seen_before) continue;
        throw ContentFault(place.within(member.key), "unknown key " + in_quotes(member.key) + "; " +
                                                         advice_on_unknown_key(member.key, list_keys));
    }
    if (required == Required::none) return;
    list_keys([&, index = std::size_t{0}](std::string_view name, bool is_required, const auto& /*read*/) mutable {
        if (!seen.test(index++) && is_required)
            throw ContentFault(place.within(std::string(name)), "is required but missing");
    });
}

}  // namespace tautline::scene
