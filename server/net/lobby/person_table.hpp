#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <unordered_map>
#include <utility>

namespace tautline::net {

/// In each list of those who are removed, muted, sent to a room or let into a locked one.
constexpr std::size_t max_remembered_people = 4096;

/// Something about each of some people, by id. When it is full, the entry that was set longest ago goes.
template <class Value>
class PersonTable {
public:
    using Entries = std::list<std::pair<std::uint64_t, Value>>;

    PersonTable() = default;
    PersonTable(const PersonTable&) = delete;
    PersonTable& operator=(const PersonTable&) = delete;
    PersonTable(PersonTable&&) noexcept = default;
    PersonTable& operator=(PersonTable&&) noexcept = default;
    ~PersonTable() = default;

    void set(std::uint64_t person, Value value) {
        erase(person);
        if (entries_.size() == max_remembered_people) erase(entries_.front().first);
        Entries added;  // Apart until nothing more can run out of memory.
        places_[person] = added.emplace(added.end(), person, std::move(value));
        entries_.splice(entries_.end(), added);
    }

    void erase(std::uint64_t person) {
        if (const auto place = places_.extract(person)) entries_.erase(place.mapped());
    }

    void change_each(const auto& change) {
        for (auto& [person, value] : entries_) change(value);
    }

    /// Null if there is none.
    [[nodiscard]] const Value* find(std::uint64_t person) const {
        const auto place = places_.find(person);
        return place != places_.end() ? &place->second->second : nullptr;
    }

    [[nodiscard]] const Entries& entries() const { return entries_; }  ///< The oldest first.

private:
    Entries entries_;
    std::unordered_map<std::uint64_t, typename Entries::iterator> places_;
};

}  // namespace tautline::net
