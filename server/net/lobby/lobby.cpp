#include "server/net/lobby/lobby.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "common/security/password.hpp"
#include "common/security/secrets.hpp"
#include "server/net/lobby/admission_range.hpp"
#include "server/net/lobby/people.hpp"
#include "server/net/lobby/room_list.hpp"
#include "server/net/lower_case.hpp"
#include "server/net/rooms/every_tick.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t salt_bytes = 16;
constexpr const char* passwords = "passwords or tokens";

template <class Number>
void require_between(const char* what, Number value, Number least, Number most) {
    if (value >= least && value <= most) return;
    throw std::invalid_argument(fmt::format("the limit on {} must be from {} to {}, not {}", what, least, most, value));
}

void validate(const Admission& admission) {
    namespace range = admission_range;
    constexpr std::size_t one = 1;
    validate_secrets(admission.password, admission.host_token);
    require_between("clients", admission.max_clients, one, range::most_connections);
    require_between("handshakes", admission.max_handshakes, one, range::most_connections);
    require_between("handshakes per address", admission.max_handshakes_per_address, one, range::most_connections);
    require_between("message size", admission.max_message_bytes, range::least_message_bytes, range::most_message_bytes);
    require_between("command rate", admission.max_command_rate, range::least_command_rate, range::most_command_rate);
}

/// A grab ends with its connection, also when the next one replaces that. A departure would end the player's step too.
void let_go(const Player& player) {
    room::Request request{player.id, player.actor()};
    request.command.mutable_let_go();
    const RoomHooks& hooks = player.room->hooks;
    if (!hooks.submit(std::move(request))) hooks.depart(player.actor().person);
}

std::optional<v1::Close> check_seat(const v1::Person& person, const ServedRoom& room, const Moderation& moderation) {
    if (moderation.was_sent(person.id(), room)) return std::nullopt;
    const std::uint32_t seats = room.rules().seats();
    if (person.role() != v1::ROLE_PLAYER || room.seats.has_room_for(person.id(), seats)) return std::nullopt;
    return closing(v1::Close::ROOM_FULL,
                   fmt::format("the room {} is full, with its {} {} taken; try again later, or watch as a spectator",
                               room::quoted_name(room.name()), seats, seats == 1 ? "seat" : "seats"));
}

/// A code is read out or copied by hand, so neither capitals nor the spaces round it count.
std::string as_code(const std::string& typed) {
    const std::size_t first = typed.find_first_not_of(' ');
    return first == std::string::npos ? "" : lower_case(typed.substr(first, typed.find_last_not_of(' ') + 1 - first));
}

}  // namespace

Lobby::Lobby(Admission admission) : admission_(std::move(admission)) {
    validate(admission_);
    command_rate_.interval = from_seconds(1 / admission_.max_command_rate);
    command_rate_.credit = std::max<Duration>(command_credit, command_rate_.interval);
    salt_ = unguessable_bytes(salt_bytes);
    guesses_.resize(guess_allowances);
}

std::optional<v1::Close> Lobby::begin_handshake(const Origin& origin) {
    if (handshakes_ >= admission_.max_handshakes) {
        return closing(v1::Close::SERVER_FULL,
                       fmt::format("too many clients are joining at once; try again, or raise the server's "
                                   "--max-handshakes from {}",
                                   admission_.max_handshakes));
    }
    std::size_t& from_there = handshakes_by_network_[origin.network];
    if (!origin.is_loopback && from_there >= admission_.max_handshakes_per_address) {
        return closing(v1::Close::SERVER_FULL,
                       fmt::format("too many clients are joining from this address at once; try again, or raise the "
                                   "server's --max-handshakes-per-address from {}",
                                   admission_.max_handshakes_per_address));
    }
    ++from_there;
    ++handshakes_;
    return std::nullopt;
}

void Lobby::end_handshake(const Origin& origin) {
    --handshakes_;
    if (--handshakes_by_network_.at(origin.network) == 0) handshakes_by_network_.erase(origin.network);
}

Lobby::Entry Lobby::admit(const v1::Hello& hello, SessionId session, const Origin& origin, Time now,
                          std::uint64_t answered) {
    // A resume token stands for the secrets, so that a neighbour's guessing locks no player out.
    const std::shared_ptr<Player> known = roster.find(hello.resume(), now);
    const bool starts_over = !known || (known->dismissal && known->dismissal->reason() == v1::Close::SERVER_FULL);
    Entry entry = starts_over ? admit_anew(hello, session, origin, now, answered) : resume(known, hello, session);
    if (entry.player && entry.player->person.role() == v1::ROLE_PLAYER)
        entry.player->room->seats.sit(entry.player->person.id(), entry.player->id);
    follow_crowd();
    return entry;
}

Lobby::Entry Lobby::resume(const std::shared_ptr<Player>& known, const v1::Hello& hello, SessionId session) {
    if (known->dismissal) return {known->dismissal};
    if (const auto refusal = known->session || known->is_host() ? std::nullopt : check_vacancy()) return {refusal};
    if (const auto refusal = check_seat(known->person, *known->room, moderation)) return {refusal};
    const std::optional<SessionId> replaced = known->session;
    roster.resume(*known, session);
    known->wants_repeats = !hello.no_repeats();
    known->wants_every_tick = false;
    known->room->recount(*known);
    if (std::exchange(known->may_hold, false)) let_go(*known);
    return {.player = known, .replaced = replaced};
}

Lobby::Entry Lobby::admit_stored(const v1::Hello& hello, const v1::StoredPlayer& stored, CommandLedger commands,
                                 const std::shared_ptr<ServedRoom>& room, SessionId session, Time now) {
    const v1::Person& person = stored.person();
    if (person.role() != v1::ROLE_HOST) {
        if (const auto refusal = moderation.check(person.id(), *room, now)) return {refusal};
        if (const auto refusal = check_seat(person, *room, moderation)) return {refusal};
    }
    const std::shared_ptr<Player> player = roster.add(hello.resume(), std::move(commands), session);
    player->tells_last_reply = stored.tells_last_reply();
    player->room = room;
    player->person = person;
    player->subscription = stored.subscription();
    return enter(player, hello);
}

Lobby::Entry Lobby::enter(const std::shared_ptr<Player>& player, const v1::Hello& hello) {
    player->wants_repeats = !hello.no_repeats();
    if (!player->is_host()) moderation.receive(*player);
    player->room->enter(*player);
    return {.player = player};
}

Lobby::Entry Lobby::admit_anew(const v1::Hello& hello, SessionId session, const Origin& origin, Time now,
                               std::uint64_t answered) {
    if (const auto refusal = check_secrets(hello, origin, now)) return {refusal};
    const v1::Role role = hello.spectator()            ? v1::ROLE_SPECTATOR
                          : hello.host_token().empty() ? v1::ROLE_PLAYER
                                                       : v1::ROLE_HOST;
    // A host must get in to make room.
    if (const auto refusal = role == v1::ROLE_HOST ? std::nullopt : check_vacancy()) return {refusal};

    const auto found = rooms.find(hello.room().empty() ? main_room : hello.room());
    if (found == rooms.end() || found->second->is_deserted) {
        return {closing(v1::Close::UNKNOWN_ROOM,
                        "no room is named " + room::quoted_name(hello.room()) + "; `tautline rooms` lists them")};
    }
    const ServedRoom& room = *found->second;
    if (hello.has_resume() && room.stored_players) {
        if (room.is_opening()) return {closing(v1::Close::SERVER_FULL, "the room is still opening; try again")};
        // The secrets were checked again, since a restart may have changed them.
        const std::optional<v1::StoredPlayer> stored = room.stored_players->find(hello.resume());
        auto commands = stored && stored->person().role() == role
                            ? CommandLedger::restore(*stored, answered, hello.resume().last_reply())
                            : std::nullopt;
        if (commands) return admit_stored(hello, *stored, std::move(*commands), found->second, session, now);
    }
    v1::Person person = make_person(hello.key(), role, room.arrivals());
    std::optional<v1::Close> if_locked;
    if (role != v1::ROLE_HOST) {
        if (const auto refusal = moderation.check(person.id(), room, now)) return {refusal};
        if_locked = check_lock(hello, person.id(), room, now);
        if (if_locked && room.door.is_locked()) return {if_locked};
    }
    try {
        apply_profile(hello.profile(), person);
    } catch (const room::Refusal& refusal) {
        return {closing(v1::Close::BAD_PROFILE, refusal.what())};
    }
    const Seating seating = seat(hello, person, found->second, origin, now);
    if (const auto* refusal = std::get_if<v1::Close>(&seating)) return {*refusal};
    const std::shared_ptr<ServedRoom>& given = std::get<0>(seating);
    // In a match too, the colour goes by its place among those whom it meets.
    if (!hello.profile().has_color()) person.set_color(color_for(given->arrivals()));
    const std::shared_ptr<Player> player = roster.add(session, hello.resumable());
    player->room = given;
    player->person = std::move(person);
    player->subscription = trimmed(hello.subscription());
    player->tells_last_reply = hello.tells_last_reply();
    if (!room.info().has_rules()) player->dismissal_if_locked = std::move(if_locked);
    return enter(player, hello);
}

Seating Lobby::seat(const v1::Hello& hello, const v1::Person& person, const std::shared_ptr<ServedRoom>& room,
                    const Origin& origin, Time now) {
    if (person.role() == v1::ROLE_HOST || moderation.was_sent(person.id(), *room)) return room;
    if (const auto refusal = check_code(hello, *room, origin, now)) return *refusal;
    if (person.role() == v1::ROLE_SPECTATOR || room->rules().matches() == 0) {
        const std::optional<v1::Close> refusal = check_seat(person, *room, moderation);
        return refusal ? Seating(*refusal) : room;
    }
    Seating match = find_match(*room, person.id(), rooms, moderation, open_match, now);
    if (const auto* found = std::get_if<0>(&match)) open(*found);
    return match;
}

void Lobby::open(const std::shared_ptr<ServedRoom>& room) {
    room->on_news = on_news;
    room->feed.is_crowded = is_crowded_;
    rooms[room->name()] = room;
}

void Lobby::follow_crowd() {
    const bool is_crowded =
        roster.present() > (is_crowded_ ? every_tick::clients_after_crowd : every_tick::most_clients);
    if (std::exchange(is_crowded_, is_crowded) == is_crowded) return;
    for (const auto& [name, room] : rooms) room->set_crowded(is_crowded);
}

void Lobby::tend(Time now, Duration elapsed) {
    for (const auto& [name, room] : rooms) {
        room->tend(now, elapsed);
        if (room->is_deserted || !has_been_deserted(*room, now)) continue;
        room::Request request;
        request.command.mutable_close_room()->set_name(name);
        room->is_deserted = submit_to_manager(std::move(request));
    }
    roster.give_up_places(now);
    moderation.forget_old_bars(now);
}

void Lobby::leave(Player& player, Time now) {
    ServedRoom& room = *player.room;
    if (std::exchange(player.may_be_busy, false)) room.hooks.depart(PersonId{player.person.id()});
    player.may_hold = false;
    room.last_wanted = now;
    room.point(player, std::nullopt);
    room.seats.rise(player.person.id(), player.id, now + seat_hold);
    if (keeps_open(player.person, room)) room.empty_since.reset();
    roster.leave(player, now);
    follow_crowd();
}

void Lobby::deliver(SessionId player, room::Outcome outcome) {
    if (Broadcasts::is_ticket(outcome.reply.number())) return broadcasts.hear(outcome.reply);
    Player* known = roster.get(player);
    if (known != nullptr && outcome.reply.number() == 0 && outcome.is_kept) known->awaits_store = false;
    if (known != nullptr && outcome.reply.number() != 0 && !outcome.is_kept && known->room->stored_players) {
        // With no answer it is sent again, to the server that opens the room next.
        if (known->room->is_leaving(*known) && (outcome.reply.has_refusal() || !known->tells_last_reply)) return;
        // A reply that nothing but people remember, such as to `say`, must not be earned twice either.
        const bool has_effect = !outcome.reply.has_refusal() && !outcome.is_bulky();
        room::Answer answer{player, std::move(outcome), has_effect};
        if (known->room->hooks.keep(&answer)) return;
        outcome = std::move(answer.outcome);
    }
    if (outcome.reply.has_refusal()) metrics.count_refusal(outcome.reply.refusal().reason());
    const std::optional<SessionId> session = roster.deliver(player, std::move(outcome));
    if (session && (answered_.empty() || answered_.back() != *session)) answered_.push_back(*session);
}

v1::ServerStatus Lobby::list(bool is_host) const {
    v1::ServerStatus listed;
    for (const auto& [name, room] : rooms) add_to_list(listed, room->status(), is_host);
    return listed;
}

v1::ServerStatus Lobby::status(Time now) const {
    v1::ServerStatus status;
    for (const auto& [name, room] : rooms) {
        v1::RoomStatus& added = *status.add_rooms() = room->status();
        *added.mutable_people() = room->people().people().people();
    }
    status.set_uptime(to_seconds(now - started));
    status.set_stored(storage_trouble.has_value());
    status.set_storage_trouble(storage_trouble.value_or(""));
    for (const v1::Person* person : moderation.removed(now)) *status.add_removed() = *person;
    return status;
}

std::optional<v1::Close> Lobby::judge_secrets(const v1::Hello& hello) const {
    if (!admission_.password.empty() && !same_secret(hello.password(), admission_.password))
        return closing(v1::Close::WRONG_PASSWORD, "the password is wrong; check TAUTLINE_PASSWORD");
    if (hello.host_token().empty() || same_secret(hello.host_token(), admission_.host_token)) return std::nullopt;
    return closing(v1::Close::WRONG_TOKEN, "the host token is wrong; check TAUTLINE_HOST_TOKEN, or unset it");
}

std::optional<v1::Close> Lobby::check_secrets(const v1::Hello& hello, const Origin& origin, Time now) {
    const bool needs_password = !admission_.password.empty();
    if (!needs_password && hello.host_token().empty()) return std::nullopt;
    if (needs_password && hello.password().empty()) {
        return closing(v1::Close::WRONG_PASSWORD, "the server needs a password; set TAUTLINE_PASSWORD");
    }
    return check_guess(passwords, origin, now, [&] { return judge_secrets(hello); });
}

bool Lobby::has_secrets(const v1::Hello& hello, const Origin& origin, Time now) {
    if (admission_.password.empty() && hello.host_token().empty()) return true;
    return guesses_of(passwords, origin).wait(password_guesses, now) == Duration{} && !judge_secrets(hello);
}

Allowance& Lobby::guesses_of(const char* secrets, const Origin& origin) {
    return guesses_[std::hash<std::string>{}(salt_ + secrets + origin.network) % guesses_.size()];
}

std::optional<v1::Close> Lobby::check_code(const v1::Hello& hello, const ServedRoom& room, const Origin& origin,
                                           Time now) {
    if (room.rules().code().empty()) return std::nullopt;
    const std::string name = room::quoted_name(room.name());
    if (hello.code().empty()) return closing(v1::Close::WRONG_CODE, "the room " + name + " needs a code; ask its host");
    return check_guess("codes", origin, now, [&]() -> std::optional<v1::Close> {
        if (same_secret(as_code(hello.code()), as_code(room.rules().code()))) return std::nullopt;
        return closing(v1::Close::WRONG_CODE, "that is not the code of the room " + name);
    });
}

std::optional<v1::Close> Lobby::check_guess(const char* secrets, const Origin& origin, Time now,
                                            const std::function<std::optional<v1::Close>()>& judge) {
    // A right guess must wait too, or the refusals would still tell a guesser which is which.
    Allowance& guesses = guesses_of(secrets, origin);
    if (const Duration wait = guesses.wait(password_guesses, now); wait > Duration{}) {
        return closing(v1::Close::TOO_MANY_ATTEMPTS,
                       fmt::format("too many wrong {} came from this address; try again in {} s", secrets,
                                   std::chrono::ceil<std::chrono::seconds>(wait).count()));
    }
    std::optional<v1::Close> refusal = judge();
    if (refusal) guesses.spend(password_guesses, now);
    return refusal;
}

std::optional<v1::Close> Lobby::check_lock(const v1::Hello& hello, std::uint64_t person, const ServedRoom& room,
                                           Time now) const {
    const bool is_returning = hello.has_resume() && !room.door.knows_members() && now < started + return_time;
    return is_returning ? std::nullopt : moderation.check_lock(person, room);
}

std::optional<v1::Close> Lobby::check_vacancy() const {
    if (roster.present() < admission_.max_clients) return std::nullopt;
    return closing(
        v1::Close::SERVER_FULL,
        fmt::format("the server is full; try again later, or raise its --max-clients from {}", admission_.max_clients));
}

}  // namespace tautline::net
