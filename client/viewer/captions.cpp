#include "client/viewer/captions.hpp"

#include <fmt/format.h>

#include <tautline/printable.hpp>

namespace tautline::viewer {
namespace {

struct Unit {
    double size;
    std::string_view symbol;
};

/// `units` run from the largest to the smallest.
std::string quantity(double value, std::initializer_list<Unit> units) {
    constexpr double rounds_to_one = 0.9995;
    const Unit* unit = units.begin();
    while (unit + 1 != units.end() && value < unit->size * rounds_to_one) ++unit;
    return fmt::format("{:.3g} {}", value / unit->size, unit->symbol);
}

}  // namespace

std::string length_caption(double metres) {
    return quantity(metres, {{1000, "km"}, {1, "m"}, {0.01, "cm"}, {0.001, "mm"}});
}

std::string mass_caption(double kilograms) { return quantity(kilograms, {{1000, "t"}, {1, "kg"}, {0.001, "g"}}); }

std::string speed_caption(double metres_per_second) { return length_caption(metres_per_second) + "/s"; }

std::string body_caption(const BodyInfo& body) {
    const std::string name = body.name.empty() ? fmt::format("body {}", number(body.id)) : printable(body.name);
    return fmt::format("{} · {}", name, mass_caption(body.mass));
}

std::string status_caption(std::uint64_t tick, const ConnectionStatus& status) {
    if (status.ended) return fmt::format("tick {} · disconnected", tick);
    if (status.reconnecting) return fmt::format("tick {} · reconnecting", tick);
    const double milliseconds = std::chrono::duration<double, std::milli>(status.round_trip).count();
    return fmt::format("tick {} · round trip {:.1f} ms · {}", tick, milliseconds,
                       status.transport == Transport::udp ? "UDP" : "TCP");
}

std::string title_caption(const Structure& structure) {
    return structure.title.empty() ? "Untitled scene" : printable(structure.title);
}

}  // namespace tautline::viewer
