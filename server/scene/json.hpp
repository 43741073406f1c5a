#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/scene/fault.hpp"

/// Reads JSON a part at a time, so that a large scene never exists as one tree.
namespace tautline::scene::json {

/// A value as it was written: repeated keys are all there, in order.
struct Node {
    enum class Kind : std::uint8_t { null, boolean, number, text, list, object };

    Kind kind = Kind::null;
    bool boolean = false;
    double number = 0;
    std::string text;
    std::vector<Node> children;
    std::size_t size = 0;    ///< How many children it was written with, those handed over as entries included.
    std::string key;         ///< Within an object.
    std::size_t index = 0;   ///< Among its parent's children.
    std::size_t offset = 0;  ///< Of a byte on the line where it starts.
};

/// Receives an object that is an entry of the root's list named `section`.
using EntryHandler = std::function<void(const std::string& section, const Node& entry)>;

/// Returns the root without its entries, which go to `on_entry` as they are read, or whole if there is no such
/// handler. Throws TextFault.
Node read(std::string_view text, const EntryHandler& on_entry = {});

/// The offset of `place` in a text that `read` accepts, or of what encloses it if it is not written there.
/// It reads the text again, which spares a scene without faults from remembering where everything was.
[[nodiscard]] std::size_t offset_of(const Place& place, std::string_view text);

}  // namespace tautline::scene::json
