#pragma once

#include <string>

#include <tautline/client.hpp>

// The verbs that send one command and print the tick at which it applied. Each throws Error.
// `body` and `part` are a name or, if nothing has that name, a body's id.
namespace tautline::client_cli {

void push(Client client, const std::string& body, Vec2 impulse);
void place(Client client, const std::string& body, Vec2 position, Vec2 velocity);
void add(Client client, const std::string& piece);  ///< Prints the new ids too.
void remove(Client client, const std::string& part);
void reset(Client client);

}  // namespace tautline::client_cli
