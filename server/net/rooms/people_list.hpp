#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include <tautline/v1/room.pb.h>

namespace tautline::net {

/// The people that a room's clients are told of. Each client has only a version of it, and each message is
/// serialised when it is first wanted.
class PeopleList {
public:
    /// It keeps the list within a message. Later arrivals are listed as places fall free.
    static constexpr std::size_t max_listed = 4096;

    /// Adds the person, or replaces the one with its id.
    void set(const v1::Person& person);
    void remove(std::uint64_t id);

    /// Null if the person is not here. It finds one who waits for a place too.
    [[nodiscard]] const v1::Person* find(std::uint64_t id) const;

    [[nodiscard]] std::uint64_t version() const { return version_; }  ///< Never 0.
    [[nodiscard]] v1::People people() const;
    [[nodiscard]] const std::string& whole_message();

    [[nodiscard]] bool remembers(std::uint64_t version) const { return version >= oldest_version_; }

    /// Everything since a version that it remembers, merged.
    [[nodiscard]] const std::string& change_message(std::uint64_t since);

private:
    static constexpr std::size_t max_departures = 4096;

    struct Entry {
        v1::Person person;
        std::uint64_t arrival = 0;  ///< Counts up.
        std::uint64_t listed = 0;   ///< A version, as is the next; 0 while it waits for a place.
        std::uint64_t changed = 0;
    };

    struct Departure {
        std::uint64_t id = 0;
        std::uint64_t listed = 0;  ///< A version, as is the next.
        std::uint64_t left = 0;
    };

    void list(Entry& entry);
    void note_change(Entry& entry);
    void raise_version();

    std::unordered_map<std::uint64_t, Entry> entries_;  ///< By id.
    std::map<std::uint64_t, Entry*> listed_;            ///< By arrival, as is the next.
    std::map<std::uint64_t, Entry*> waiting_;
    std::map<std::uint64_t, const Entry*> changes_;  ///< Each one that is listed, by its latest change.
    std::deque<Departure> departures_;
    std::uint64_t arrivals_ = 0;
    std::uint64_t version_ = 1;
    std::uint64_t oldest_version_ = 1;  ///< That a change can start from.
    std::string whole_;                 ///< Empty until it is wanted, as is the next.
    std::string change_;
    std::uint64_t change_since_ = 0;
};

}  // namespace tautline::net
