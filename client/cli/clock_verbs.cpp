#include "client/cli/output.hpp"
#include "client/cli/verb.hpp"

namespace tautline::client_cli {
namespace {

using Kind = Parameter::Kind;

void run_clock(const Arguments& given, const Join& join) {
    const std::string& kind = given.text("KIND");
    if (kind != "manual" && kind != "realtime") throw std::invalid_argument("KIND must be realtime or manual");
    print_receipt(join().set_manual_clock(kind == "manual"));
}

void run_load(const Arguments& given, const Join& join) {
    const SceneSource scene = scene_named(given.text("SCENE"));
    print_receipt(join().load(scene));
}

}  // namespace

std::vector<Verb> clock_verbs() {
    const Parameter state{"NAME", "Of the state"};
    return {
        {"pause",
         "Stop the clock",
         {all_rooms_flag()},
         [](const Arguments& given, const Join& join) {
             print_receipt(is_for_all_rooms(given) ? join().pause_all_rooms() : join().pause());
         }},
        {"resume",
         "Start it again",
         {all_rooms_flag()},
         [](const Arguments& given, const Join& join) {
             print_receipt(is_for_all_rooms(given) ? join().resume_all_rooms() : join().resume());
         }},
        {"step",
         "Pause, move the world on, and print the exact state that it ends in",
         {{"N", "How many ticks (default: 1)", Kind::count, true}, {"--routes", routes_help, Kind::flag}},
         [](const Arguments& given, const Join& join) {
             SnapshotPrinter(given.has("--routes"))(join().step(given.count("N").value_or(1), {}, {}));
         }},
        {"speed",
         "Run the clock in slow motion",
         {{"SPEED", "From 0.01 to 1", Kind::number}},
         [](const Arguments& given, const Join& join) {
             print_receipt(join().set_speed(given.number("SPEED").value()));
         }},
        {"clock",
         "Choose whether the world moves by itself, or only by steps",
         {{"KIND", "realtime or manual"}},
         run_clock},
        {"rewind",
         "Pause at a tick of the recent past",
         {{"TICK", "Within the last five minutes of world time", Kind::count},
          {"--keep-commands", "Keep those that applied at that very tick", Kind::flag}},
         [](const Arguments& given, const Join& join) {
             print_receipt(join().rewind(given.count("TICK").value(), given.has("--keep-commands")));
         }},
        {"start-run",
         "Make the present tick the one that the page's Run again goes back to",
         {},
         [](const Arguments&, const Join& join) { print_receipt(join().start_run()); }},
        {"reset",
         "Go back to the scene as it was loaded",
         {},
         [](const Arguments&, const Join& join) { print_receipt(join().reset()); }},
        {"load", "Replace the room's scene", {{"SCENE", "A scene file, or the name of a built-in scene"}}, run_load},
        {"save",
         "Keep the world as it is now, under a name",
         {state},
         [](const Arguments& given, const Join& join) { print_receipt(join().save(given.text("NAME"))); }},
        {"restore",
         "Go back to a state that was saved",
         {state},
         [](const Arguments& given, const Join& join) { print_receipt(join().restore(given.text("NAME"))); }},
    };
}

}  // namespace tautline::client_cli
