#include <tautline/printable.hpp>

#include "server/scene/live_scene.hpp"
#include "server/scene/load.hpp"
#include "tests/fuzz/small_scene.hpp"
#include "tests/fuzz/targets.hpp"

namespace tautline::fuzz {
namespace {

template <class Load>
bool loads(const Load& load) {
    try {
        load();
        return true;
    } catch (const scene::SceneError& error) {
        require(printable(error.what()) == error.what(), "an error must be one line that is safe to print");
        return false;
    }
}

}  // namespace

Reach run_scene(std::string_view text) {
    Reach reach;
    if (loads([&] { return scene::load_text(std::string(text), "fuzz"); })) ++reach.accepted;

    scene::LiveScene live(scene::load_text(small_scene, "small"));
    const physics::Checkpoint before = live.world().save();
    if (loads([&] { return live.add(live.prepare(std::string(text))); })) {
        ++reach.accepted;
    } else {
        require(live.world().save() == before, "a refused piece must change nothing");
    }

    for (const char* name : {"bob", "cord", "tail", "floor", "goal"}) {
        const scene::Part* part = live.names().find(name);
        const physics::Checkpoint unchanged = live.world().save();
        if (part == nullptr || loads([&] { live.set(scene::Part(*part), std::string(text), [](BodyId) {}); })) continue;
        require(live.world().save() == unchanged, "refused fields must change nothing");
    }
    return reach;
}

}  // namespace tautline::fuzz
