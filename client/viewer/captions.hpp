#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tautline/client.hpp>

/// The words that the window shows.
namespace tautline::viewer {

/// Three significant figures and a unit with the prefix that suits, as in "1.25 km", "20 cm" or "170 g".
std::string length_caption(double metres);
std::string mass_caption(double kilograms);
std::string speed_caption(double metres_per_second);

/// As in "cue · 170 g".
std::string body_caption(const BodyInfo& body);

/// As in "tick 1200 · round trip 0.4 ms · UDP".
std::string status_caption(std::uint64_t tick, const ConnectionStatus& status);

/// The scene's title, made safe to show.
std::string title_caption(const Structure& structure);

}  // namespace tautline::viewer
