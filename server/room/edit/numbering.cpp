#include "server/room/edit/numbering.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

namespace tautline::room {
namespace {

constexpr std::string_view digits = "0123456789";

/// Leaves room for any number, within the limit on a rope's name.
constexpr std::size_t max_stem_bytes = keys::Rope::name.most() - 21;

std::string_view without_digits(std::string_view name) { return name.substr(0, name.find_last_not_of(digits) + 1); }

/// How much of the name is left without an ending such as ".bead3".
std::size_t root_size(std::string_view name) {
    const std::string_view bare = without_digits(name);
    const bool is_of_rope = bare.size() < name.size() && (bare.ends_with(".bead") || bare.ends_with(".link"));
    return is_of_rope ? bare.rfind('.') : name.size();
}

std::string_view stem_of(std::string_view root) {
    const std::string_view bare = without_digits(root);
    const std::string_view stem = bare.ends_with(' ') ? bare.substr(0, bare.size() - 1) : root;
    return stem.empty() || stem.size() > max_stem_bytes ? "part" : stem;
}

}  // namespace

std::string Numbering::give(const std::string& name, std::uint64_t id) {
    if (name.empty()) return name;
    const std::string root = name.substr(0, root_size(name));
    const std::string ending = name.substr(root.size());
    std::string& numbered = given_[root];
    while (numbered.empty()) {
        const std::string next = fmt::format("{} {}", stem_of(root), id++);
        if (!scene_.find(next) && !scene_.find(next + ending) && taken_.insert(next).second) numbered = next;
    }
    return numbered + ending;
}

void Numbering::follow(std::string& reference) const {
    const std::size_t size = root_size(reference);
    if (const auto found = given_.find(reference.substr(0, size)); found != given_.end()) {
        reference.replace(0, size, found->second);
    }
}

void Numbering::apply_to(scene::Draft& draft) {
    const auto give_each = [this](auto& parts, std::uint64_t id) {
        for (auto& entry : parts) entry.tag.name = give(entry.tag.name, id++);
    };
    give_each(draft.bodies, number(scene_.next_body()));
    give_each(draft.ropes, number(scene_.next_body()) + draft.bodies.size());
    give_each(draft.strings, number(scene_.next_id<StringId>()));
    give_each(draft.walls, number(scene_.next_id<WallId>()));
    give_each(draft.zones, number(scene_.next_id<ZoneId>()));
    give_each(draft.rods, number(scene_.next_id<RodId>()));
    give_each(draft.springs, number(scene_.next_id<SpringId>()));
    give_each(draft.labels, number(scene_.next_id<LabelId>()));
    const auto follow_ends = [this](auto& parts) {
        for (auto& entry : parts) {
            follow(entry.part.a);
            follow(entry.part.b);
        }
    };
    follow_ends(draft.strings);
    follow_ends(draft.rods);
    follow_ends(draft.springs);
    for (auto& [string, tag] : draft.strings) {
        if (!string.over) continue;
        for (scene::WrapDraft& wrap : *string.over) follow(wrap.body);
    }
    for (auto& [rope, tag] : draft.ropes) {
        for (keys::RopeEnd* end : {&rope.a, &rope.b}) {
            if (auto* name = std::get_if<std::string>(end)) follow(*name);
        }
    }
}

}  // namespace tautline::room
