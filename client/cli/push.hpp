#pragma once

#include <string>

#include <tautline/client.hpp>

namespace tautline::client_cli {

/// Pushes the body of that name, or failing that of that id, and prints the tick. Throws Error.
void push(Client& client, const std::string& body, Vec2 impulse);

}  // namespace tautline::client_cli
