#include "server/scene/json.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "server/scene/limits.hpp"
#include "server/scene/syntax_fault.hpp"

namespace tautline::scene::json {
namespace {

/// Tells us how far the parser has read, which its SAX interface does not.
struct WatchedIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    std::string_view::iterator at;
    std::string_view::iterator* reached;

    reference operator*() const { return *at; }
    WatchedIterator& operator++() {
        *reached = at++;
        return *this;
    }
    bool operator==(const WatchedIterator& other) const { return at == other.at; }
};

/// Builds nodes from the parser's SAX calls.
class TreeBuilder {
public:
    TreeBuilder(std::string_view text, const EntryHandler& on_entry)
        : text_(text), reached_(text.begin()), on_entry_(on_entry) {}

    Node read() {
        nlohmann::json::sax_parse(WatchedIterator{text_.begin(), &reached_}, WatchedIterator{text_.end(), &reached_},
                                  this);
        return std::move(root_);
    }

    bool null() {
        add(Node::Kind::null);
        return true;
    }
    bool boolean(bool value) {
        add(Node::Kind::boolean).boolean = value;
        return true;
    }
    bool number_integer(std::int64_t value) { return number(static_cast<double>(value)); }
    bool number_unsigned(std::uint64_t value) { return number(static_cast<double>(value)); }
    bool number_float(double value, const std::string& /*digits*/) { return number(value); }
    bool string(const std::string& value) {
        add(Node::Kind::text).text = value;
        return true;
    }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }  // JSON text has none.
    bool key(const std::string& name) {
        key_ = name;
        key_offset_ = offset();
        return true;
    }
    bool start_array(std::size_t /*size*/) { return open(Node::Kind::list, 2); }
    bool start_object(std::size_t /*size*/) { return open(Node::Kind::object, 8); }
    bool end_array() { return close(); }
    bool end_object() { return close(); }

    [[noreturn]] bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                                  const nlohmann::json::exception& error) const {
        throw_syntax_fault(text_, bytes_read, error.what());
    }

private:
    static constexpr std::size_t entry_depth = 3;  // The root, a list, the entry.

    [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(reached_ - text_.begin()); }

    [[nodiscard]] bool in_entry() const {
        return on_entry_ && open_.size() >= entry_depth && open_[1]->kind == Node::Kind::list &&
               open_[2]->kind == Node::Kind::object;
    }

    Node& add(Node::Kind kind) {
        if (open_.empty()) {
            if (kind != Node::Kind::object) {
                throw TextFault(offset(), R"(a scene is one object in braces, such as {"bodies": [...]})");
            }
            root_.kind = kind;
            root_.offset = offset();
            return root_;
        }
        if (++(in_entry() ? values_in_entry_ : values_in_root_) > limits::max_values_per_part) {
            throw TextFault(offset(), fmt::format("more than {} values in one part; each part is an object of its own "
                                                  "in the list of its kind",
                                                  limits::max_values_per_part));
        }
        Node& parent = *open_.back();
        Node& node = parent.children.emplace_back();
        node.kind = kind;
        node.index = parent.size++;
        node.offset = parent.kind == Node::Kind::object ? key_offset_ : offset();
        if (parent.kind == Node::Kind::object) node.key = key_;
        return node;
    }

    bool number(double value) {
        add(Node::Kind::number).number = value;
        return true;
    }

    bool open(Node::Kind kind, std::size_t usual_size) {
        if (open_.size() == limits::max_nesting) {
            throw TextFault(offset(), fmt::format("brackets are nested more than {} deep", limits::max_nesting));
        }
        open_.push_back(&add(kind));
        open_.back()->children.reserve(usual_size);
        return true;
    }

    bool close() {
        if (open_.size() == entry_depth && in_entry()) {
            Node& list = *open_[1];
            on_entry_(list.key, list.children.back());
            list.children.pop_back();
            --values_in_root_;
            values_in_entry_ = 0;
        }
        open_.pop_back();
        return true;
    }

    std::string_view text_;
    std::string_view::iterator reached_;
    const EntryHandler& on_entry_;
    Node root_;
    std::vector<Node*> open_;  // Only the innermost gains children, so the pointers stay valid.
    std::string key_;
    std::size_t key_offset_ = 0;
    std::size_t values_in_root_ = 0;
    std::size_t values_in_entry_ = 0;
};

/// The last member of that name, since a repeated key is at fault where it repeats; else the object itself.
const Node& member_or_self(const Node& object, std::string_view key) {
    const Node* found = &object;
    for (const Node& member : object.children) {
        if (!key.empty() && member.key == key) found = &member;
    }
    return *found;
}

/// Follows a key such as `over[1].turn` as far as it is written.
const Node& follow(const Node& object, std::string_view key) {
    if (const Node& whole = member_or_self(object, key); &whole != &object) return whole;
    const std::size_t dot = key.find('.');
    const std::string_view first = key.substr(0, dot);
    const Node* found = &member_or_self(object, first.substr(0, first.find('[')));
    if (found == &object) return *found;
    const auto is_meant = [&](const Node& entry) { return entry_key(found->key, entry.index) == first; };
    if (const auto entry = std::ranges::find_if(found->children, is_meant); entry != found->children.end())
        found = &*entry;
    return dot == std::string_view::npos ? *found : follow(*found, key.substr(dot + 1));
}

}  // namespace

Node read(std::string_view text, const EntryHandler& on_entry) { return TreeBuilder(text, on_entry).read(); }

std::size_t offset_of(const Place& place, std::string_view text) {
    std::optional<std::size_t> within_entry;
    const Node root = read(text, [&](const std::string& section, const Node& entry) {
        if (entry.index == place.index && section == place.section) {
            within_entry = follow(entry, place.key).offset;
        }
    });
    return within_entry.value_or(follow(member_or_self(root, place.section), place.key).offset);
}

}  // namespace tautline::scene::json
