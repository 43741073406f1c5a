#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <string>
#include <string_view>

#include "server/scene/fault.hpp"
#include "server/scene/json.hpp"
#include "server/scene/values.hpp"
#include "server/scene/wording.hpp"

/// Reads a JSON object into a struct, by a table of the keys that it may have.
namespace tautline::scene {

template <class Target>
struct Key {
    std::string_view name;
    void (*read)(const json::Node& value, Target& target);  ///< Throws values::WrongValue.
    bool is_required = false;
};

constexpr bool required = true;

/// The `read` of a key whose value goes straight into a member.
template <auto Member, auto Reader>
constexpr auto into = [](const json::Node& value, auto& target) { target.*Member = Reader(value); };

/// The same keys for changing a part, where any may be left out.
template <class Target, std::size_t Count>
constexpr std::array<Key<Target>, Count> all_optional(std::array<Key<Target>, Count> keys) {
    for (Key<Target>& key : keys) key.is_required = false;
    return keys;
}

template <class Target, std::size_t Count>
std::string advice_on_unknown_key(std::string_view typed, const std::array<Key<Target>, Count>& keys) {
    Suggestion suggestion(typed);
    std::string all;
    for (const Key<Target>& key : keys) {
        suggestion.consider(key.name);
        all += all.empty() ? "the keys here are " : ", ";
        all += key.name;
    }
    return suggestion.question_or(all);
}

/// Throws ContentFault for a key that is unknown, repeated, missing or of the wrong type.
template <class Target, std::size_t Count>
Target read_object(const json::Node& object, const Place& place, const std::array<Key<Target>, Count>& keys,
                   Target target = {}) {
    std::bitset<Count> seen;
    for (const json::Node& member : object.children) {
        const auto key = std::ranges::find(keys, member.key, &Key<Target>::name);
        if (key == keys.end()) {
            throw ContentFault(place.at(member.key),
                               "unknown key " + in_quotes(member.key) + "; " + advice_on_unknown_key(member.key, keys));
        }
        const auto index = static_cast<std::size_t>(key - keys.begin());
        if (seen[index]) {
            throw ContentFault(place.at(member.key), "the key " + in_quotes(member.key) + " is repeated; give it once");
        }
        seen.set(index);
        try {
            key->read(member, target);
        } catch (const values::WrongValue& wrong) {
            throw ContentFault(place.at(member.key), wrong.what());
        }
    }
    for (std::size_t index = 0; index < Count; ++index) {
        if (keys[index].is_required && !seen[index]) {
            throw ContentFault(place.at(std::string(keys[index].name)), "is required but missing");
        }
    }
    return target;
}

}  // namespace tautline::scene
