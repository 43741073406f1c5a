#include "server/net/web/web_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <vector>

#include <fmt/format.h>
#include <tautline/printable.hpp>

#include "server/net/web/file_answer.hpp"

namespace tautline::net {
namespace {

constexpr const char* index_name = "index.html";

/// Empty if an escape is not "%" and two hexadecimal digits.
std::string unescaped(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '%') {
            const std::string_view digits = text.substr(i + 1, 2);
            const char* end = digits.data() + digits.size();
            if (digits.size() < 2 || std::from_chars(&digits.front(), end, byte, 16).ptr != end) return "";
            i += 2;
        }
        plain += static_cast<char>(byte);
    }
    return plain;
}

/// This also rules out "." and "..".
bool is_public_name(const std::string& name) {
    return !name.empty() && !name.starts_with('.') &&
           name.find_first_of(std::string_view("/\0", 2)) == std::string::npos;
}

/// The folders on the way, and then the file. Each is unescaped alone, so that no escape can make two of one.
std::optional<std::vector<std::string>> names_in(std::string_view path) {
    if (!path.starts_with('/')) return std::nullopt;
    std::vector<std::string> names;
    while (!path.empty()) {
        path.remove_prefix(1);
        const std::string_view segment = path.substr(0, path.find('/'));
        names.push_back(path.empty() ? index_name : unescaped(segment));
        if (!is_public_name(names.back())) return std::nullopt;
        path.remove_prefix(segment.size());
    }
    return names;
}

struct Entry {
    OpenFile file{-1};  ///< Open only if it is a plain file or a folder.
    struct stat facts{};
    int error = 0;
};

/// One name at a time and never through a link, so that no change to the folder meanwhile can lead out of it.
Entry find_entry(const std::filesystem::path& folder, const std::vector<std::string>& names) {
    Entry entry{.file = OpenFile(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC))};
    if (!entry.file.is_open()) return {.error = errno};
    for (const std::string& name : names) {
        // A look first, since merely opening a device or a pipe can have effects.
        const int parent = entry.file.descriptor();
        if (::fstatat(parent, name.c_str(), &entry.facts, AT_SYMLINK_NOFOLLOW) != 0) return {.error = errno};
        if (S_ISLNK(entry.facts.st_mode)) return {.error = ELOOP};
        if (!S_ISREG(entry.facts.st_mode) && !S_ISDIR(entry.facts.st_mode)) return {.error = ENOENT};
        OpenFile next(::openat(parent, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
        if (!next.is_open() || ::fstat(next.descriptor(), &entry.facts) != 0) return {.error = errno};
        entry.file = std::move(next);
    }
    return entry;
}

HttpResponse failure_for(int error) {
    switch (error) {
        case ELOOP:
            return {http_status::not_found, "That is behind a symbolic link, and the server follows none.\n"};
        case EACCES:
            return {http_status::not_found, "The server may not read that.\n"};
        case EMFILE:
        case ENFILE:
            return {http_status::unavailable, "The server has too many files open.\n"};
        default:
            return {http_status::not_found, "Nothing is here.\n"};
    }
}

/// Empty if it can be served.
std::string fault_of(const std::filesystem::path& folder) {
    if (const int error = find_entry(folder, {}).error; error != 0) return std::generic_category().message(error);
    const Entry index = find_entry(folder, {index_name});
    if (S_ISREG(index.facts.st_mode)) return "";
    if (index.error == ELOOP) return "its index.html is a symbolic link, and the server follows none";
    return index.error == EACCES ? "its index.html may not be read" : "it has no index.html";
}

}  // namespace

WebFolder::WebFolder(const std::filesystem::path& folder) : folder_(std::filesystem::absolute(folder)) {
    if (const std::string fault = fault_of(folder_); !fault.empty()) {
        throw std::invalid_argument(
            fmt::format("cannot serve the folder \"{}\": {}", printable(folder.string()), fault));
    }
}

HttpResponse WebFolder::answer(std::string_view path, const HttpRequest& request) const {
    const auto names = names_in(path);
    Entry entry = names ? find_entry(folder_, *names) : Entry{.error = ENOENT};
    if (S_ISREG(entry.facts.st_mode))
        return answer_with_file(std::move(entry.file), entry.facts, names->back(), request);
    if (!S_ISDIR(entry.facts.st_mode) || path.ends_with('/')) return failure_for(entry.error);
    // Its page's own links need the slash. The address is relative, since a proxy may have taken a prefix off.
    const std::string location = fmt::format(".{}/{}", path.substr(path.rfind('/')), request.query);
    return {.status = http_status::found, .headers = {{"Location", location}}};
}

bool WebFolder::exposes(const std::filesystem::path& path) const {
    if (path.empty()) return false;
    std::error_code unknown;  // Then the server cannot reach it either.
    const std::filesystem::path place = std::filesystem::weakly_canonical(std::filesystem::absolute(path), unknown);
    const std::filesystem::path way = place.lexically_relative(std::filesystem::canonical(folder_, unknown));
    const auto is_shut = [](const std::filesystem::path& name) {
        return name != "." && name.string().starts_with('.');
    };
    return !way.empty() && std::none_of(way.begin(), way.end(), is_shut);
}

}  // namespace tautline::net
