#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

/// What the loader's stages throw. They know no file name; load.cpp adds it and makes a SceneError.
namespace tautline::scene {

/// A path such as `bodies[3].mass`, `strings[0].over[1].turn`, `bounds.min` or `gravity`. Any piece may be missing.
struct Place {
    std::string section;  ///< A key of the scene that holds a list or an object.
    std::optional<std::size_t> index;
    std::string key;

    [[nodiscard]] Place at(std::string other_key) const { return {section, index, std::move(other_key)}; }

    /// A key of the object that is here.
    [[nodiscard]] Place within(const std::string& inner) const { return at(key.empty() ? inner : key + '.' + inner); }
};

/// As in `over[1]`.
inline std::string entry_key(std::string_view list, std::size_t index) {
    return std::string(list) + '[' + std::to_string(index) + ']';
}

/// The text is JSON, but not a scene that can be used.
class ContentFault : public std::runtime_error {
public:
    ContentFault(Place place, const std::string& cause) : std::runtime_error(cause), place_(std::move(place)) {}

    [[nodiscard]] const Place& place() const { return place_; }

private:
    Place place_;
};

/// The text is not JSON.
class TextFault : public std::runtime_error {
public:
    TextFault(std::size_t offset, const std::string& cause) : std::runtime_error(cause), offset_(offset) {}

    /// In bytes, from the start of the text as UTF-8.
    [[nodiscard]] std::size_t offset() const { return offset_; }

private:
    std::size_t offset_;
};

}  // namespace tautline::scene
