#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

/// What the loader's stages throw. They know no file name; load.cpp adds it and makes a SceneError.
namespace tautline::scene {

/// A path such as `bodies[3].mass`, `bounds.min` or `gravity`. Any piece may be missing.
struct Place {
    std::string section;  ///< A key of the scene that holds a list or an object.
    std::optional<std::size_t> index;
    std::string key;

    [[nodiscard]] Place at(std::string other_key) const { return {section, index, std::move(other_key)}; }
};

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
