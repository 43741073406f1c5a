#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tautline/client.hpp>

// The verbs that join, do one thing and leave. They are described as data, since CLI11 is slow to compile.
namespace tautline::client_cli {

/// A positional argument, or a flag if its name begins with dashes.
struct Parameter {
    /// NaN and infinity are numbers, so that the server gives its own reason for refusing them.
    enum class Kind : std::uint8_t { text, number, count, yes_or_no, flag, words };

    std::string name;
    std::string help;
    Kind kind = Kind::text;
    bool optional = false;

    [[nodiscard]] bool is_flag() const { return name.starts_with("--"); }

    /// Empty if the text will do.
    [[nodiscard]] std::string complaint(const std::string& text) const;
};

/// What was given, by the parameters' names. Each value has passed `Parameter::complaint`.
struct Arguments {
    std::map<std::string, std::vector<std::string>> given;

    [[nodiscard]] bool has(const std::string& name) const { return given.contains(name); }
    [[nodiscard]] const std::string& text(const std::string& name) const { return given.at(name).back(); }
    [[nodiscard]] std::optional<double> number(const std::string& name) const;
    [[nodiscard]] std::optional<std::uint64_t> count(const std::string& name) const;
    [[nodiscard]] std::optional<bool> yes(const std::string& name) const;

    /// Zero if both were left out. Throws std::invalid_argument if one was.
    [[nodiscard]] Vec2 vector(const std::string& x, const std::string& y) const;
};

using Join = std::function<Client()>;

struct Verb {
    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
    std::function<void(const Arguments&, const Join&)> run;  ///< Throws Error, or std::exception for bad usage.
    Subscription subscription;                               ///< From the start, which takes no answer from the room.
};

/// The flag that widens a verb to all rooms, and whether it was given.
[[nodiscard]] Parameter all_rooms_flag(std::string help = "Do so in every room");
[[nodiscard]] bool is_for_all_rooms(const Arguments& given);

[[nodiscard]] std::vector<Verb> edit_verbs();
[[nodiscard]] std::vector<Verb> clock_verbs();
[[nodiscard]] std::vector<Verb> room_verbs();
[[nodiscard]] Verb values_verb();

// A name wins over an id, since billiard balls may well be named "1" to "15".
[[nodiscard]] BodyRef body_named(const std::string& text, const Client& client);
[[nodiscard]] PartRef part_named(const std::string& text, const Client& client);  ///< Also as in "string:3".
[[nodiscard]] std::optional<LinkRef> link_named(const std::string& text, const Client& client);   ///< As in "rod:3".
[[nodiscard]] std::optional<LabelId> label_named(const std::string& text, const Client& client);  ///< "label:3"
[[nodiscard]] Receipt with_person(const std::string& text, const std::function<Receipt(const PersonRef&)>& command);

/// The file at that path if there is one, and otherwise the built-in scene of that name.
[[nodiscard]] SceneSource scene_named(const std::string& text);

}  // namespace tautline::client_cli
