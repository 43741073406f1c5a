#include "client/cli/verb.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include <tautline/printable.hpp>

#include "common/program/read_number.hpp"
#include "common/protocol/limits.hpp"

namespace tautline::client_cli {
namespace {

bool has_named(const auto& parts, const std::string& name) {
    return std::ranges::any_of(parts, [&name](const auto& part) { return part.name == name; });
}

}  // namespace

std::string Parameter::complaint(const std::string& text) const {
    const char* wanted = kind == Kind::number && !read_number(text)                 ? "a number"
                         : kind == Kind::count && !read_count(text)                 ? "a whole number"
                         : kind == Kind::yes_or_no && text != "yes" && text != "no" ? "yes or no"
                                                                                    : nullptr;
    return wanted != nullptr ? std::string("must be ") + wanted + ", not \"" + text + '"' : "";
}

std::optional<double> Arguments::number(const std::string& name) const {
    return has(name) ? read_number(text(name)) : std::nullopt;
}

std::optional<std::uint64_t> Arguments::count(const std::string& name) const {
    return has(name) ? read_count(text(name)) : std::nullopt;
}

std::optional<bool> Arguments::yes(const std::string& name) const {
    return has(name) ? std::optional(text(name) == "yes") : std::nullopt;
}

Vec2 Arguments::vector(const std::string& x, const std::string& y) const {
    if (has(x) != has(y)) throw std::invalid_argument(x + " requires " + y);
    return {number(x).value_or(0), number(y).value_or(0)};
}

Parameter all_rooms_flag(std::string help) { return {"--all-rooms", std::move(help), Parameter::Kind::flag}; }
bool is_for_all_rooms(const Arguments& given) { return given.has(all_rooms_flag().name); }

BodyRef body_named(const std::string& text, const Client& client) {
    const std::optional<std::uint64_t> id = read_count(text);
    if (id && client.latest().find_body(text) == nullptr) return BodyId{*id};
    return text;
}

namespace {

/// The kind with its colon, if any, and the id. Empty if the text is a name.
std::optional<std::pair<std::string, std::uint64_t>> id_in(const std::string& text, const Client& client) {
    const std::size_t digits = text.find(':') + 1;  // 0 without a colon.
    const std::optional<std::uint64_t> id = read_count(text.substr(digits));
    if (!id) return std::nullopt;  // Without waiting for the world.
    const std::shared_ptr<const Structure> world = client.latest().structure;
    if (has_named(world->bodies, text) || has_named(world->strings, text) || has_named(world->walls, text) ||
        has_named(world->zones, text) || has_named(world->rods, text) || has_named(world->springs, text) ||
        has_named(world->labels, text) || has_named(world->bodies, text + ".bead1")) {
        return std::nullopt;
    }
    return std::pair(text.substr(0, digits), *id);
}

}  // namespace

std::optional<LinkRef> link_named(const std::string& text, const Client& client) {
    const auto given = id_in(text, client);
    if (given && given->first == "rod:") return RodId{given->second};
    if (given && given->first == "spring:") return SpringId{given->second};
    return std::nullopt;
}

std::optional<LabelId> label_named(const std::string& text, const Client& client) {
    const auto given = id_in(text, client);
    return given && given->first == "label:" ? std::optional(LabelId{given->second}) : std::nullopt;
}

PartRef part_named(const std::string& text, const Client& client) {
    const auto given = id_in(text, client);
    if (!given) return text;
    const auto& [kind, id] = *given;
    if (kind.empty() || kind == "body:") return BodyId{id};
    if (kind == "string:") return StringId{id};
    if (kind == "wall:") return WallId{id};
    if (kind == "zone:") return ZoneId{id};
    return text;
}

Receipt with_person(const std::string& text, const std::function<Receipt(const PersonRef&)>& command) {
    const std::optional<std::uint64_t> id = read_count(text);
    try {
        return command(text);
    } catch (const Refused& refused) {
        if (!id || refused.code() != ErrorCode::unknown_person) throw;
    }
    return command(PersonId{*id});
}

SceneSource scene_named(const std::string& text) {
    std::error_code error;
    const bool looks_like_path = text.find_first_of("./") != std::string::npos;
    if (!looks_like_path && !std::filesystem::is_regular_file(text, error)) return {.built_in = text};

    const auto failure = [&text](const std::string& cause) {
        return std::runtime_error(printable(text) + ": " + cause);
    };
    if (std::filesystem::is_directory(text, error)) throw failure("it is a folder, not a scene file");
    std::ifstream file(text, std::ios::binary);
    if (!file) throw failure("cannot read it: " + std::generic_category().message(errno));
    std::string contents;
    std::string piece(std::size_t{1} << 16U, '\0');
    while (file.read(piece.data(), std::ssize(piece)) || file.gcount() > 0) {
        contents.append(piece, 0, static_cast<std::size_t>(file.gcount()));
        if (contents.size() <= limits::max_host_message_bytes) continue;
        throw failure("it is over the " + std::to_string(limits::max_host_message_bytes >> 20U) +
                      " MiB that can be sent; give it to `tautline-server serve`");
    }
    return {.text = std::move(contents), .file_name = text};
}

}  // namespace tautline::client_cli
