#include "server/net/lobby/people.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/protocol/limits.hpp"
#include "common/security/secrets.hpp"
#include "server/room/events.hpp"
#include "server/room/outcome.hpp"

namespace tautline::net {
namespace {

constexpr unsigned id_bits = 53;  // JavaScript's numbers hold that many.
constexpr std::uint64_t guest_numbers = 10'000;
constexpr std::uint32_t max_color = 0xFFFFFF;

/// Neighbours differ clearly, and each shows on a light ground and a dark one.
constexpr std::array<std::uint32_t, 12> palette{0xE5484D, 0x3E7BFA, 0x2FA36B, 0xE8930C, 0x9B5DE5, 0x12A5B8,
                                                0xE255A1, 0x86A614, 0xB0703C, 0x5B6BD6, 0xF2683C, 0x708599};

}  // namespace

std::uint32_t color_for(std::size_t arrival) { return palette[arrival % palette.size()]; }

v1::Person make_person(std::string_view key, v1::Role role, std::size_t arrival) {
    v1::Person person;
    const std::uint64_t bits = key.empty() ? unguessable_number() : fingerprint(key);
    person.set_id(std::max<std::uint64_t>(bits >> (64 - id_bits), 1));
    person.set_name(role == v1::ROLE_HOST ? "Host" : "Guest " + std::to_string(person.id() % guest_numbers));
    person.set_color(color_for(arrival));
    person.set_role(role);
    return person;
}

void apply_profile(const v1::Profile& profile, v1::Person& person) {
    const std::string& name = profile.name();
    if (profile.has_name()) room::check_name("a name", name, limits::max_person_name_bytes);
    if (profile.color() > max_color) throw room::Refusal(v1::Refusal::INVALID, "a colour must be of the form 0xRRGGBB");
    if (profile.has_name()) person.set_name(name);
    if (profile.has_color()) person.set_color(profile.color());
}

const v1::Person* find_among(const std::vector<const v1::Person*>& people, const v1::PersonRef& named) {
    const v1::Person* found = nullptr;
    for (const v1::Person* person : people) {
        if (named.has_name() ? person->name() != named.name() : person->id() != named.id()) continue;
        if (found != nullptr && found->id() != person->id()) {
            throw room::Refusal(v1::Refusal::INVALID, "more than one person here " + describe(named) + "; give an id");
        }
        found = person;
    }
    return found;
}

std::string describe(const v1::PersonRef& named) {
    return named.has_name() ? "is named " + room::quoted_name(named.name())
                            : "has the id " + std::to_string(named.id());
}

v1::Subscription trimmed(const v1::Subscription& subscription) {
    v1::Subscription cut = subscription;
    cut.DiscardUnknownFields();
    cut.mutable_bodies()->Truncate(std::min(cut.bodies_size(), room::max_read_bodies_per_subscription));
    return v1::Subscription(cut);  // A copy, since the original keeps the memory of what was cut.
}

}  // namespace tautline::net
