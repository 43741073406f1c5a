#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "common/program/state_line.hpp"
#include "server/scene/load.hpp"
#include "tests/bench/peers/peer.hpp"

namespace tautline::peers {
namespace {

int setting(const char* name, int fallback) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoi(text) : fallback;
}

void simulate(const scene::Scene& scene, long ticks, long every) {
    const Tuning tuning{setting("PEER_STEPS", 1), setting("PEER_SLEEP", 1) != 0, setting("PEER_CONTINUOUS", 0) != 0};
    const std::unique_ptr<Peer> peer = make_peer(scene.world, tuning);
    const double rate = scene.world.settings().tick_rate;
    StateLine line;
    for (long tick = 0; tick <= ticks; ++tick) {
        for (int step = 0; tick > 0 && step < tuning.steps; ++step) peer->step(1 / (rate * tuning.steps));
        if (tick % every != 0 && tick != ticks) continue;
        line.begin(tick, static_cast<double>(tick) / rate);
        for (const BodyId id : scene.world.body_ids()) {
            const physics::Motion motion = peer->motion(id);
            line.add_body(id, scene.tag(id).name, motion.position, motion.velocity);
        }
        std::cout << line.finish();
    }
    std::exit(0);  // Without tearing the world down, which a benchmark would time.
}

}  // namespace
}  // namespace tautline::peers

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv, argv + argc);
    std::map<std::string, long> flags{{"--ticks", -1}, {"--every", 1}, {"--threads", 1}};
    for (std::size_t i = 3; i + 1 < words.size(); i += 2) flags[words[i]] = std::stol(words[i + 1]);
    if (flags["--ticks"] < 0 || flags["--every"] < 1 || flags.size() != 3 || words[1] != "simulate") {
        std::cerr << "usage: " << words[0] << " simulate SCENE --ticks N [--every K] [--threads T]\n";
        return 2;
    }
    tautline::peers::simulate(tautline::scene::load(words[2]), flags["--ticks"], flags["--every"]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
