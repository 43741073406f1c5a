#include "client/sdk/src/answers.hpp"

#include <array>
#include <utility>

#include <tautline/printable.hpp>

#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"
#include "common/protocol/wire.hpp"

namespace tautline {
namespace {

using Seconds = std::chrono::duration<double>;

/// In the order of Event::Kind, which is also that of the protocol's.
constexpr std::array event_names{"unknown", "impact",  "taut", "slack",  "entered",  "left",   "removed",
                                 "rest",    "message", "gap",  "caught", "released", "joined", "departed"};

/// Likewise for Health.
constexpr std::array health_names{"well", "behind", "stuck", "recovering", "failed", "unknown"};

template <class Id>
void append_ids(const v1::IdRange& range, std::vector<Id>& ids) {
    if (ids.size() + range.count() > limits::max_structure_entries) {
        throw ProtocolError("it says that it added more parts than a world holds");
    }
    for (std::uint32_t i = 0; i < range.count(); ++i) ids.push_back(Id{range.first() + i});
}

Added additions(const v1::Reply& reply) {
    Added added{{.epoch = reply.epoch(), .tick = reply.tick()}};
    const auto append = [&added](const v1::Added& more) {
        append_ids(more.bodies(), added.bodies);
        append_ids(more.strings(), added.strings);
        append_ids(more.walls(), added.walls);
        append_ids(more.zones(), added.zones);
        append_ids(more.rods(), added.rods);
        append_ids(more.springs(), added.springs);
        append_ids(more.labels(), added.labels);
    };
    append(reply.added());
    for (const v1::Added& more : reply.batch_added()) append(more);
    return added;
}

template <class Message>
Message attached(const Answer& answer) {
    Message message;
    if (answer.attachment && !parse(*answer.attachment, message))
        throw ProtocolError("an attachment could not be decoded");
    return message;
}

template <class Id>
std::map<Id, double> tensions_of(const auto& ids, const auto& tensions) {
    if (ids.size() != tensions.size()) throw ProtocolError("the tensions do not match their parts");
    std::map<Id, double> by_id;
    for (int i = 0; i < ids.size(); ++i) by_id.emplace_hint(by_id.end(), Id{ids[i]}, tensions[i]);
    return by_id;
}

ClockState clock_of(const v1::ClockSetting& clock) { return {clock.manual(), clock.paused(), clock.speed()}; }

Rules rules_of(const v1::Rules& rules) {
    return {rules.players_build(), rules.frozen(),    rules.max_impulse(), rules.max_bodies(),
            rules.keep_running(),  rules.max_parts(), rules.locked(),      rules.unlisted(),
            rules.code(),          rules.seats(),     rules.matches(),     rules.close_after()};
}

NamedPart part_of(const v1::NamedPart& part) {
    const bool is_known = v1::NamedPart::Kind_IsValid(part.kind());
    return {is_known ? static_cast<NamedPart::Kind>(part.kind()) : NamedPart::Kind::body, part.id(), part.name()};
}

RoomStatus room_of(const v1::RoomStatus& room) {
    const v1::Traffic& traffic = room.traffic();
    RoomStatus status{
        .name = room.name(),
        .title = room.title(),
        .tick = room.tick(),
        .bodies = room.bodies(),
        .clients = room.clients(),
        .clock = clock_of(room.clock()),
        .running = room.running(),
        .mean_tick_cost = Seconds(room.mean_tick_cost()),
        .max_tick_cost = Seconds(room.max_tick_cost()),
        .ticks = room.ticks(),
        .dropped_time = Seconds(room.dropped_time()),
        .traffic = {traffic.bytes_sent(), traffic.bytes_received(), traffic.send_rate(), traffic.receive_rate()},
        .trouble = room.trouble(),
        .inexact_ticks = room.inexact_ticks(),
        .health = v1::RoomStatus::Health_IsValid(room.health()) ? static_cast<Health>(room.health()) : Health::unknown,
        .parts = room.parts(),
        .rules = rules_of(room.rules()),
        .needs_code = room.needs_code(),
        .seats_taken = room.seats_taken(),
        .server = room.server()};
    if (const v1::LatestEdit& edit = room.latest_edit(); room.has_latest_edit()) {
        status.latest_edit = {edit.verb(), edit.author(), edit.tick()};
    }
    for (const v1::Person& person : room.people()) status.people.push_back(from_wire(person));
    return status;
}

}  // namespace

const char* name_of(Event::Kind kind) { return event_names.at(static_cast<std::size_t>(kind)); }
const char* name_of(Health health) { return health_names.at(static_cast<std::size_t>(health)); }

Receipt receipt_of(Answer&& answer) { return {.epoch = answer.reply.epoch(), .tick = answer.reply.tick()}; }
Added added_of(Answer&& answer) { return additions(answer.reply); }

Undone undone_of(Answer&& answer) {
    std::string summary = printable(answer.reply.summary());
    return {receipt_of(std::move(answer)), std::move(summary)};
}

Snapshot state_of(Answer&& answer) {
    if (!answer.state) throw ProtocolError("a reply came without its state");
    return std::move(*answer.state);
}

Stepped stepped_of(Answer&& answer) {
    Stepped stepped{.added = additions(answer.reply)};
    const auto events = attached<v1::Events>(answer);
    for (const v1::Event& event : events.events()) stepped.events.push_back(from_wire(event));
    if (answer.lost_events) stepped.events.push_back({.kind = Event::Kind::gap});
    static_cast<Snapshot&>(stepped) = state_of(std::move(answer));
    return stepped;
}

std::string attachment_of(Answer&& answer) {
    if (!answer.attachment) throw ProtocolError("a reply came without its attachment");
    return std::move(*answer.attachment);
}

ServerStatus status_of(Answer&& answer) {
    const auto status = attached<v1::ServerStatus>(answer);
    ServerStatus out{
        .uptime = Seconds(status.uptime()), .stored = status.stored(), .storage_trouble = status.storage_trouble()};
    for (const v1::RoomStatus& room : status.rooms()) out.rooms.push_back(room_of(room));
    out.servers.assign(status.servers().begin(), status.servers().end());
    for (const v1::Person& person : status.removed()) out.removed.push_back(from_wire(person));
    return out;
}

Person from_wire(const v1::Person& person) {
    const Role role = person.role() == v1::ROLE_HOST     ? Role::host
                      : person.role() == v1::ROLE_PLAYER ? Role::player
                                                         : Role::spectator;
    return {PersonId{person.id()}, person.name(), person.color(), role, person.muted()};
}

RoomInfo from_wire(const v1::RoomInfo& info) {
    RoomInfo out{.rules = rules_of(info.rules()),
                 .clock = clock_of(info.clock()),
                 .oldest_tick = info.oldest_tick(),
                 .run_start = info.run_start()};
    for (const v1::Claim& claim : info.owners()) out.owners[BodyId{claim.body()}] = PersonId{claim.person()};
    for (const v1::Claim& claim : info.grabs()) out.grabs[PersonId{claim.person()}] = BodyId{claim.body()};
    if (info.has_newest_tick()) out.newest_tick = info.newest_tick();
    for (const v1::Value& value : info.values()) {
        if (value.has_number()) out.values[value.name()] = value.number();
        if (value.has_text()) out.values[value.name()] = value.text();
        if (value.has_flag()) out.values[value.name()] = value.flag();
    }
    return out;
}

Event from_wire(const v1::Event& event) {
    const bool is_known = static_cast<std::size_t>(event.kind()) < event_names.size();
    return {.kind = is_known ? static_cast<Event::Kind>(event.kind()) : Event::Kind::unknown,
            .epoch = event.epoch(),
            .tick = event.tick(),
            .time = event.time(),
            .subject = part_of(event.subject()),
            .other = part_of(event.other()),
            .impulse = event.impulse(),
            .point = from_wire(event.point()),
            .normal = from_wire(event.normal()),
            .sender = from_wire(event.sender()),
            .recipient = PersonId{event.recipient()},
            .text = event.text(),
            .person = from_wire(event.person())};
}

Readings from_wire(const v1::Readings& readings) {
    return {readings.epoch(),
            readings.tick(),
            readings.time(),
            readings.kinetic_energy(),
            readings.potential_energy(),
            from_wire(readings.momentum()),
            tensions_of<StringId>(readings.strings(), readings.tensions()),
            readings.inexact_ticks(),
            tensions_of<RodId>(readings.rods(), readings.rod_tensions()),
            tensions_of<SpringId>(readings.springs(), readings.spring_tensions())};
}

}  // namespace tautline
