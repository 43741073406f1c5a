#include "server/scene/names.hpp"

#include <algorithm>
#include <vector>

#include "server/scene/wording.hpp"

namespace tautline::scene {

void Names::claim(std::string_view name, Entry entry, BodyId body) {
    if (name.empty()) return;
    const auto [found, is_new] = owners_.try_emplace(name, Owner{entry, body});
    if (!is_new) {
        throw ContentFault(entry.at("name"), "the name " + in_quotes(name) + " is already used by " +
                                                 path_of(found->second.entry.at("")) + "; names must be unique");
    }
}

BodyId Names::body(std::string_view name, Entry entry, const char* key) const {
    const auto found = owners_.find(name);
    if (found != owners_.end() && found->second.body != BodyId{}) return found->second.body;

    std::string advice;
    if (found != owners_.end()) {
        advice = "that is the name of " + path_of(found->second.entry.at(""));
    } else {
        // In the order of the file, so that a tie is settled the same way everywhere.
        std::vector<std::pair<BodyId, std::string_view>> bodies;
        for (const auto& [known, owner] : owners_) {
            if (owner.body != BodyId{}) bodies.emplace_back(owner.body, known);
        }
        std::ranges::sort(bodies);
        Suggestion suggestion(name);
        for (const auto& [id, known] : bodies) suggestion.consider(known);
        advice = suggestion.question_or("");
    }
    throw ContentFault(entry.at(key), "no body is named " + in_quotes(name) + (advice.empty() ? "" : "; ") + advice);
}

}  // namespace tautline::scene
