#include <algorithm>
#include <thread>

#include <tautline/printable.hpp>

#include "client/cli/output.hpp"
#include "client/cli/verb.hpp"
#include "common/time.hpp"

namespace tautline::client_cli {
namespace {

using Kind = Parameter::Kind;

constexpr double max_grab_seconds = 86'400;

/// What a verb of its own and a part of `batch` share.
struct Edit {
    Verb verb;
    std::function<void(const Arguments&, Batch&, const Client&)> add_to;
};

/// `apply` takes a Client or a Batch, whose methods have the same names.
Edit make_edit(std::string name, std::string help, std::vector<Parameter> parameters, const auto& apply) {
    const auto run = [apply](const Arguments& arguments, const Join& join) {
        std::ignore = arguments.vector("VX", "VY");  // Bad usage is told without a server.
        Client client = join();
        print_receipt(apply(arguments, client, client));
    };
    return {{std::move(name), std::move(help), std::move(parameters), run}, apply};
}

std::vector<Edit> edits() {
    const Parameter body{"BODY", "A name, or an id"};
    const Parameter part{"NAME",
                         "Its name, a body's id, or as in string:3, rod:3, spring:3, wall:3, zone:3 or label:3"};
    const auto x = [](const std::string& unit) { return Parameter{"X", unit + " to the right", Kind::number}; };
    const auto y = [](const std::string& unit) { return Parameter{"Y", unit + " upward", Kind::number}; };
    return {
        make_edit("push", "Give a body an impulse, and print the tick at which it applied", {body, x("N s"), y("N s")},
                  [](const Arguments& given, auto& target, const Client& client) {
                      return target.push(body_named(given.text("BODY"), client), given.vector("X", "Y"));
                  }),
        make_edit("place", "Put a body somewhere else, at rest or with a velocity",
                  {body,
                   x("m"),
                   y("m"),
                   {"VX", "m/s to the right", Kind::number, true},
                   {"VY", "m/s upward", Kind::number, true}},
                  [](const Arguments& given, auto& target, const Client& client) {
                      return target.place(body_named(given.text("BODY"), client), given.vector("X", "Y"),
                                          given.vector("VX", "VY"));
                  }),
        make_edit("force", "Give a body a lasting force, in place of any that it has", {body, x("N"), y("N")},
                  [](const Arguments& given, auto& target, const Client& client) {
                      return target.set_force(body_named(given.text("BODY"), client), given.vector("X", "Y"));
                  }),
        make_edit("add", "Add a piece of a scene, and print the ids of its parts",
                  {{"JSON", R"(Such as '{"bodies": [{"position": [0, 2]}]}')"}},
                  [](const Arguments& given, auto& target, const Client&) { return target.add(given.text("JSON")); }),
        make_edit("set", "Change some fields of a body, string, rod, spring, wall, zone or label",
                  {part, {"JSON", R"(Such as '{"mass": 2}')"}},
                  [](const Arguments& given, auto& target, const Client& client) {
                      if (const auto link = link_named(given.text("NAME"), client))
                          return target.set_link(*link, given.text("JSON"));
                      if (const auto label = label_named(given.text("NAME"), client))
                          return target.set_label(*label, given.text("JSON"));
                      return target.set(part_named(given.text("NAME"), client), given.text("JSON"));
                  }),
        make_edit("remove", "Remove a body, string, rope, rod, spring, wall, zone or label", {part},
                  [](const Arguments& given, auto& target, const Client& client) {
                      if (const auto link = link_named(given.text("NAME"), client)) return target.remove_link(*link);
                      if (const auto label = label_named(given.text("NAME"), client))
                          return target.remove_label(*label);
                      return target.remove(part_named(given.text("NAME"), client));
                  }),
        make_edit("cut", "Cut a string", {{"NAME", "Its name, or as in string:3"}},
                  [](const Arguments& given, auto& target, const Client& client) {
                      return target.cut(part_named(given.text("NAME"), client));
                  }),
        make_edit("gravity", "Change gravity", {x("m/s^2"), y("m/s^2")},
                  [](const Arguments& given, auto& target, const Client&) {
                      return target.set_gravity(given.vector("X", "Y"));
                  }),
        make_edit(
            "title", "Change the world's title", {{"TITLE", "As people see it"}},
            [](const Arguments& given, auto& target, const Client&) { return target.set_title(given.text("TITLE")); }),
    };
}

Verb reversing_verb(std::string name, std::string help, Undone (Client::*reverse)(bool)) {
    const auto run = [reverse](const Arguments& given, const Join& join) {
        print_receipt((join().*reverse)(given.has("--force")));
    };
    return {
        std::move(name),
        std::move(help),
        {{"--force", "Replace the world even if others have built in it, or it was another host's doing", Kind::flag}},
        run};
}

Arguments read_words(const Verb& verb, const std::vector<std::string>& words) {
    const auto misuse = [&verb](const std::string& cause) {
        return std::invalid_argument(printable("in the batch's " + verb.name + ", " + cause));
    };
    if (words.size() > verb.parameters.size()) throw misuse("there are too many words; put + between edits");
    Arguments arguments;
    for (std::size_t i = 0; i < verb.parameters.size(); ++i) {
        const Parameter& parameter = verb.parameters[i];
        if (i >= words.size() && parameter.optional) break;
        const std::string complaint = i < words.size() ? parameter.complaint(words[i]) : "is required";
        if (!complaint.empty()) throw misuse(parameter.name + ' ' + complaint);
        arguments.given[parameter.name] = {words[i]};
    }
    return arguments;
}

void run_batch(const Arguments& arguments, const Join& join) {
    const std::vector<Edit> known = edits();
    const std::vector<std::string>& words = arguments.given.at("EDITS");
    std::vector<std::pair<const Edit*, Arguments>> wanted;
    for (auto first = words.begin(); first != words.end();) {
        const auto edit = std::ranges::find(known, *first, [](const Edit& one) { return one.verb.name; });
        if (edit == known.end())
            throw std::invalid_argument('"' + printable(*first) + "\" is no edit; see `tautline batch --help`");
        const auto end = std::find(first, words.end(), "+");
        wanted.emplace_back(&*edit, read_words(edit->verb, {first + 1, end}));
        first = end == words.end() ? end : end + 1;
    }
    Client client = join();
    Batch batch;
    for (const auto& [edit, given] : wanted) edit->add_to(given, batch, client);
    print_receipt(client.apply(batch));
}

void run_grab(const Arguments& given, const Join& join) {
    const double seconds = given.number("--seconds").value_or(1);
    if (!(seconds >= 0 && seconds <= max_grab_seconds))
        throw std::invalid_argument("--seconds must be from 0 to 86400");
    Client client = join();
    client.grab(body_named(given.text("BODY"), client), given.vector("X", "Y"));
    std::this_thread::sleep_for(from_seconds(seconds));
    print_receipt(client.let_go());
}

}  // namespace

std::vector<Verb> edit_verbs() {
    std::vector<Verb> verbs{
        {"state",
         "Print the world's exact state now, as a line of JSON",
         {{"--routes", routes_help, Kind::flag}},
         [](const Arguments& given, const Join& join) { SnapshotPrinter(given.has("--routes"))(join().state()); }},
        {"export",
         "Print the world as a scene file",
         {},
         [](const Arguments&, const Join& join) { print(join().export_scene()); }},
        {"grab",
         "Drag a body towards a point for a while, and then let go",
         {{"BODY", "A name, or an id"},
          {"X", "m to the right", Kind::number},
          {"Y", "m upward", Kind::number},
          {"--seconds", "How long to hold it (default: 1)", Kind::number}},
         run_grab},
        reversing_verb("undo",
                       "Take back the latest edit, reset, load, restore or rewind of this person (TAUTLINE_KEY)",
                       &Client::undo),
        reversing_verb("redo", "Make again what this person's latest undo took back", &Client::redo),
    };
    for (Edit& edit : edits()) verbs.push_back(std::move(edit.verb));
    verbs.push_back(
        {"batch",
         "Make several edits, all of them or none",
         {{"EDITS",
           "Any of push, place, force, add, set, remove, cut, gravity and title, as in: cut cord + push bob 1 0",
           Kind::words}},
         run_batch});
    return verbs;
}

}  // namespace tautline::client_cli
