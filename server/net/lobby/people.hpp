#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tautline/v1/command.pb.h>

namespace tautline::net {

/// `key` is the client's own secret, and may be empty. `arrival` counts those who came before, and picks a colour.
[[nodiscard]] v1::Person make_person(std::string_view key, v1::Role role, std::size_t arrival);
[[nodiscard]] std::uint32_t color_for(std::size_t arrival);

/// Throws room::Refusal, and has then changed nothing.
void apply_profile(const v1::Profile& profile, v1::Person& person);

/// Null if it is none of them. Throws room::Refusal if two different people have the name.
[[nodiscard]] const v1::Person* find_among(const std::vector<const v1::Person*>& people, const v1::PersonRef& named);

/// As in `is named "Ada"`.
[[nodiscard]] std::string describe(const v1::PersonRef& named);

/// What the server keeps of a subscription, which is small however large the client made it.
[[nodiscard]] v1::Subscription trimmed(const v1::Subscription& subscription);

}  // namespace tautline::net
