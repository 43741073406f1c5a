// Pumps a pendulum, as a child pumps a swing, until it goes over the top with its string taut.
//
//     TAUTLINE_HOST_TOKEN=secret tautline-server serve
//     TAUTLINE_HOST_TOKEN=secret pump-pendulum [HOST:PORT]

#include <cmath>
#include <cstdlib>
#include <iostream>

#include <tautline/client.hpp>

using tautline::Vec2;

constexpr const char* scene = R"({
    "title": "Over the top",
    "bodies": [{"name": "pivot", "position": [0, 0], "radius": 0, "fixed": true},
               {"name": "bob", "position": [0, -1], "radius": 0.1}],
    "strings": [{"a": "pivot", "b": "bob"}]})";

constexpr double g = 9.81;
constexpr double nudge = 0.05;  // N s a tick: a third of the bob's weight.
constexpr int max_ticks = 60 * 60;

int main(int argc, char** argv) try {
    const char* token = std::getenv("TAUTLINE_HOST_TOKEN");
    tautline::Client bot(argc > 1 ? argv[1] : "localhost",
                         {.host_token = token != nullptr ? token : "", .name = "Pump"});
    bot.load({.text = scene});

    tautline::Stepped world = bot.step(0);
    for (int tick = 0; tick < max_ticks; ++tick) {
        const auto [id, position, velocity] = world.body("bob");
        if (position.y > 0.99) {
            std::cout << "Over the top after " << world.time << " s, at " << length(velocity) << " m/s\n";
            bot.resume();
            return 0;
        }
        // A string goes slack in any swing that passes the horizontal and is too slow for the top, where the bob needs
        // v^2 = g L. So nudge it up to the horizontal, and then give it the rest in one push at the bottom.
        const double energy = length_squared(velocity) / 2 + g * position.y;  // J/kg, above the pivot.
        const Vec2 onward = length(velocity) > 0 ? velocity / length(velocity) : Vec2{1, 0};
        double impulse = energy < -0.1 * g ? nudge : 0;
        if (impulse == 0 && energy < g && position.y < -0.99) impulse = std::sqrt(5.2 * g) - length(velocity);
        world = bot.step(1, tautline::Batch().push(id, onward * impulse));
    }
    std::cerr << "The bob never got over the top\n";
    return 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
