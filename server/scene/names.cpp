#include "server/scene/names.hpp"

#include <algorithm>
#include <vector>

#include "server/scene/wording.hpp"

namespace tautline::scene {

void Names::claim(std::string_view name, Entry entry, BodyId body) {
    if (name.empty()) return;
    if (const std::optional<Part> part = existing_ != nullptr ? existing_->find(name) : std::nullopt) {
        throw ContentFault(entry.at("name"), "the name " + in_quotes(name) + " is already used by a " + kind_of(*part) +
                                                 " in the world; names must be unique");
    }
    const auto [found, is_new] = owners_.try_emplace(name, Owner{entry, body});
    if (!is_new) {
        throw ContentFault(entry.at("name"), "the name " + in_quotes(name) + " is already used by " +
                                                 path_of(found->second.entry.at("")) + "; names must be unique");
    }
}

BodyId Names::body(std::string_view name, Entry entry, std::string_view key) const {
    const auto found = owners_.find(name);
    if (found != owners_.end() && found->second.body != BodyId{}) return found->second.body;
    const std::string advice = advice_on_missing_body(name);
    throw ContentFault(entry.at(std::string(key)),
                       "no body is named " + in_quotes(name) + (advice.empty() ? "" : "; ") + advice);
}

std::string Names::advice_on_missing_body(std::string_view name) const {
    if (const auto found = owners_.find(name); found != owners_.end()) {
        return "that is the name of " + path_of(found->second.entry.at(""));
    }
    if (const std::optional<Part> part = existing_ != nullptr ? existing_->find(name) : std::nullopt) {
        return std::string("that is the name of a ") + kind_of(*part);
    }

    // In the order of the file, so that a tie is settled the same way everywhere.
    std::vector<std::pair<BodyId, std::string_view>> bodies;
    for (const auto& [known, owner] : owners_) {
        if (owner.body != BodyId{}) bodies.emplace_back(owner.body, known);
    }
    std::ranges::sort(bodies);
    Suggestion suggestion(name);
    for (const auto& [id, known] : bodies) suggestion.consider(known);
    if (existing_ != nullptr) {
        for (const auto& [id, known] : existing_->named_bodies()) suggestion.consider(known);
    }
    return suggestion.question_or("");
}

}  // namespace tautline::scene
