#pragma once

#include <cstddef>
#include <string_view>

#include <tautline/v1/command.pb.h>

namespace tautline::net {

/// `key` is the client's own secret, and may be empty. `arrival` counts those who came before, and picks a colour.
[[nodiscard]] v1::Person make_person(std::string_view key, v1::Role role, std::size_t arrival);

/// Throws room::Refusal, and has then changed nothing.
void apply_profile(const v1::Profile& profile, v1::Person& person);

}  // namespace tautline::net
