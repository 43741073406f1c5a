#include "server/app/group_rooms.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "common/protocol/limits.hpp"
#include "server/app/stored_rooms.hpp"

namespace tautline::app {
namespace {

store::postgres::Committer::Done without_trouble(Journal::Done done) {
    if (!done) return {};
    return [done = std::move(done)] { done(""); };
}

}  // namespace

std::vector<v1::Record> GroupJournal::load(const std::string& room, int checkpoints) const {
    const store::postgres::Rows rows = group_.database().use(
        [&](store::postgres::Connection& connection) { return read_room(connection, room, checkpoints); });
    std::vector<v1::Record> records;
    records.reserve(static_cast<std::size_t>(rows.size()));
    for (int row = 0; row < rows.size(); ++row) records.push_back(record_at(rows, row));
    return records;
}

void GroupJournal::append(const std::string& room, std::int64_t term, std::vector<v1::Record>& records, Done done) {
    store::give_records(room, records, [&](store::Change&& change) {
        group_.committer().submit(term, std::move(change), without_trouble(std::move(done)));
    });
}

void GroupJournal::erase(const std::string& room, std::int64_t term, Done done) {
    group_.committer().submit(term, {.room = room, .erases = true}, without_trouble(std::move(done)));
}

std::function<void()> GroupRooms::load(const store::postgres::Lease& lease, const std::vector<std::string>& rooms) {
    const Services& services = manager_.services();
    const auto openings = std::make_shared<std::vector<Opening>>();
    for (const std::string& name : rooms) {
        Opening& opening = openings->emplace_back(Opening{name});
        try {
            opening.opener = [name, records = recent_records(*services.journal, name), players = opening.players,
                              &services] { return room_from(name, records, services, *players); };
        } catch (const store::Damaged& damage) {
            opening.opener = [damage]() -> room::Room { throw store::Damaged(damage.what()); };
        }
    }
    if (lease.family == main_room && std::ranges::count(rooms, main_room) == 0)
        openings->push_back({main_room, make_main_});
    return [this, lease, openings] { manager_.take(lease.family, lease.term, std::move(*openings)); };
}

}  // namespace tautline::app
