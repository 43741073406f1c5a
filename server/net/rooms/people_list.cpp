#include "server/net/rooms/people_list.hpp"

#include <algorithm>
#include <cassert>
#include <vector>

#include <tautline/v1/session.pb.h>

namespace tautline::net {

void PeopleList::set(const v1::Person& person) {
    const auto [place, is_new] = entries_.try_emplace(person.id());
    Entry& entry = place->second;
    if (!is_new && entry.person.SerializeAsString() == person.SerializeAsString()) return;
    entry.person = person;
    if (is_new) {
        entry.arrival = ++arrivals_;
        if (listed_.size() < max_listed) return list(entry);
        waiting_[entry.arrival] = &entry;
    } else if (entry.listed != 0) {
        note_change(entry);
    }
}

void PeopleList::remove(std::uint64_t id) {
    const auto removed = entries_.extract(id);
    if (removed.empty() || waiting_.erase(removed.mapped().arrival) > 0) return;
    const Entry& entry = removed.mapped();
    listed_.erase(entry.arrival);
    changes_.erase(entry.changed);
    raise_version();
    departures_.push_back({id, entry.listed, version_});
    if (departures_.size() > max_departures) {
        oldest_version_ = departures_.front().left;
        departures_.pop_front();
    }
    if (!waiting_.empty()) list(*waiting_.extract(waiting_.begin()).mapped());
}

const v1::Person* PeopleList::find(std::uint64_t id) const {
    const auto found = entries_.find(id);
    return found != entries_.end() ? &found->second.person : nullptr;
}

void PeopleList::list(Entry& entry) {
    listed_[entry.arrival] = &entry;
    note_change(entry);
    entry.listed = version_;
}

void PeopleList::note_change(Entry& entry) {
    changes_.erase(entry.changed);
    raise_version();
    entry.changed = version_;
    changes_[version_] = &entry;
}

void PeopleList::raise_version() {
    ++version_;
    whole_.clear();
    change_.clear();
}

v1::People PeopleList::people() const {
    v1::People people;
    for (const auto& [arrival, entry] : listed_) *people.add_people() = entry->person;
    return people;
}

const std::string& PeopleList::whole_message() {
    if (whole_.empty()) {
        v1::ServerMessage message;
        *message.mutable_people() = people();
        whole_ = message.SerializeAsString();
    }
    return whole_;
}

const std::string& PeopleList::change_message(std::uint64_t since) {
    assert(remembers(since));
    if (!change_.empty() && change_since_ == since) return change_;

    v1::ServerMessage message;
    v1::PeopleChange& change = *message.mutable_people_change();
    for (auto gone = departures_.rbegin(); gone != departures_.rend() && gone->left > since; ++gone) {
        if (gone->listed <= since) change.add_left(gone->id);
    }
    std::vector<const Entry*> changed;
    for (auto next = changes_.upper_bound(since); next != changes_.end(); ++next) changed.push_back(next->second);
    std::ranges::sort(changed, {}, &Entry::arrival);
    for (const Entry* entry : changed) *change.add_people() = entry->person;
    change_ = message.SerializeAsString();
    change_since_ = since;
    return change_;
}

}  // namespace tautline::net
