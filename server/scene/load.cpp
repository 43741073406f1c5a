#include "server/scene/load.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <system_error>

#include <fmt/format.h>
#include <tautline/printable.hpp>

#include "server/scene/build.hpp"
#include "server/scene/built_in.hpp"
#include "server/scene/draft.hpp"
#include "server/scene/json.hpp"
#include "server/scene/limits.hpp"
#include "server/scene/text.hpp"
#include "server/scene/wording.hpp"

namespace tautline::scene {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view source, std::string_view what) {
    throw SceneError(fmt::format("{}: {}", printable(source), what));
}

void check_size(std::uintmax_t bytes, std::string_view source) {
    if (bytes > limits::max_file_bytes) {
        fail(source, fmt::format("the file is larger than the limit of {} MiB", limits::max_file_mebibytes));
    }
}

[[noreturn]] void fail_to_read(const fs::path& path, int error_number) {
    fail(path.native(), "cannot read the file: " + std::generic_category().message(error_number));
}

std::string read_file(const fs::path& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) fail_to_read(path, errno);

    std::string text;
    std::error_code has_no_size;  // As a pipe has none.
    if (const std::uintmax_t size = fs::file_size(path, has_no_size); !has_no_size) {
        check_size(size, path.native());
        text.reserve(size);
    }
    std::array<char, 65'536> chunk{};
    while (std::feof(file.get()) == 0) {
        const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get());
        if (std::ferror(file.get()) != 0) fail_to_read(path, errno);
        check_size(text.size() + size, path.native());
        text.append(chunk.data(), size);
    }
    return text;
}

const BuiltIn* find_built_in(std::string_view name) {
    for (const BuiltIn& built_in : built_ins()) {
        if (built_in.name == name) return &built_in;
    }
    return nullptr;
}

std::string advice_on_built_ins(std::string_view typed) {
    Suggestion suggestion(typed);
    for (const BuiltIn& built_in : built_ins()) suggestion.consider(built_in.name);
    return suggestion.question_or("`tautline-server scenes` lists them");
}

}  // namespace

void read_or_explain(std::string& text, std::string_view source, const std::function<void()>& read) {
    check_size(text.size(), source);
    try {
        convert_to_utf8(text);
        blank_out_extras(text);
        read();
    } catch (const TextFault& fault) {
        const TextPosition position = position_of(fault.offset(), text);
        fail(source, fmt::format("line {}, column {}: {}", position.line, position.column, fault.what()));
    } catch (const ContentFault& fault) {
        const std::size_t line = position_of(json::offset_of(fault.place(), text), text).line;
        const std::string path = path_of(fault.place());
        fail(source, fmt::format("line {}: {}{}{}", line, path, path.empty() ? "" : ": ", fault.what()));
    }
}

Scene load_text(std::string text, std::string_view source, const std::function<void(std::size_t)>& check_parts) {
    std::optional<Scene> scene;
    read_or_explain(text, source, [&] {
        Draft draft = read_draft(text);
        if (check_parts) check_parts(count_parts(draft));
        scene = build(std::move(draft));
    });
    return std::move(*scene);
}

Scene load_file(const fs::path& path) { return load_text(read_file(path), path.native()); }

std::string_view built_in_text(std::string_view name) {
    const BuiltIn* built_in = find_built_in(name);
    if (built_in == nullptr) {
        throw SceneError("no built-in scene is named " + in_quotes(name) + "; " + advice_on_built_ins(name));
    }
    return built_in->text;
}

Scene load_built_in(std::string_view name) { return load_text(std::string(built_in_text(name)), name); }

Scene load(const std::string& file_or_built_in) {
    std::error_code ignored;  // Opening the file reports the same cause.
    const fs::file_status status = fs::status(file_or_built_in, ignored);
    const bool is_file = fs::exists(status) && !fs::is_directory(status);
    if (!is_file && find_built_in(file_or_built_in) != nullptr) return load_built_in(file_or_built_in);
    if (status.type() == fs::file_type::not_found && file_or_built_in.find_first_of("./") == std::string::npos) {
        fail(in_quotes(file_or_built_in),
             "no such file, and no such built-in scene; " + advice_on_built_ins(file_or_built_in));
    }
    return load_file(file_or_built_in);
}

}  // namespace tautline::scene
