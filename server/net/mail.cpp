#include "server/net/mail.hpp"

#include "server/room/news.hpp"

namespace tautline::net {

void Bulletin::merge(Bulletin later) {
    if (later.snapshot) snapshot = std::move(later.snapshot);
    if (later.info) info = std::move(later.info);
    if (later.readings) readings = std::move(later.readings);
    on_beat = on_beat || later.on_beat;
    for (v1::Event& event : later.events) {
        if (events.size() == room::max_kept_events) {
            events.back().Clear();
            events.back().set_kind(v1::Event::GAP);
            break;
        }
        events.push_back(std::move(event));
    }
}

std::vector<SessionId> Mail::deliver(Lobby& lobby) {
    std::vector<SessionId> stirred;
    const auto stir_all = [&stirred](const Venue& venue) {
        stirred.insert(stirred.end(), venue.sessions().begin(), venue.sessions().end());
    };
    for (const std::shared_ptr<Venue>& venue : opened) lobby.venues[venue->name()] = venue;
    // A session sends its answers before it turns to the feed, so it never meets a structure older than one it sent.
    for (room::Answer& answer : answers) {
        if (const auto session = lobby.deliver(answer.player, std::move(answer.outcome))) stirred.push_back(*session);
    }
    for (auto& [venue, bulletin] : bulletins) {
        if (bulletin.on_beat) stir_all(*venue);
        venue->publish(std::move(bulletin));
    }
    for (const std::shared_ptr<Venue>& venue : closed) {
        const auto open = lobby.venues.find(venue->name());
        if (open != lobby.venues.end() && open->second == venue) lobby.venues.erase(open);
        venue->close();
        stir_all(*venue);
    }
    return stirred;
}

}  // namespace tautline::net
