#include <string>
#include <tuple>

#include <tautline/printable.hpp>

#include "server/room/room.hpp"
#include "server/scene/load.hpp"
#include "tests/fuzz/small_scene.hpp"
#include "tests/fuzz/targets.hpp"

namespace tautline::fuzz {
namespace {

void require_printable(const std::string& error) {
    require(printable(error) == error, "an error must be one line that is safe to print");
}

bool loads(std::string_view text) try {
    std::ignore = scene::load_text(std::string(text), "fuzz");
    return true;
} catch (const scene::SceneError& error) {
    require_printable(error.what());
    return false;
}

bool applies(const v1::Command& command, room::Room& room) {
    const physics::Checkpoint before = room.world().save();
    const v1::Reply reply = room.apply(command).reply;
    if (!reply.has_refusal()) return true;
    require_printable(reply.refusal().message());
    require(room.world().save() == before, "a refused edit must change nothing");
    return false;
}

}  // namespace

Reach run_scene(std::string_view text) {
    Reach reach;
    if (loads(text)) ++reach.accepted;

    room::Room room(scene::load_text(small_scene, "small"));
    v1::Command command;
    command.mutable_add()->set_piece(std::string(text));
    if (applies(command, room)) ++reach.accepted;

    command.mutable_set()->set_fields(std::string(text));
    for (const char* name : {"bob", "cord", "tail", "floor", "goal"}) {
        command.mutable_set()->mutable_part()->set_name(name);
        applies(command, room);
    }
    return reach;
}

}  // namespace tautline::fuzz
