#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "server/net/lobby/person_table.hpp"

namespace tautline::net {

/// A room's lock, and whom that lets in.
class Door {
public:
    void set_locked(bool locked) {
        is_locked_ = locked;
        if (locked) return;
        knows_members_ = true;
        members_ = {};
    }

    [[nodiscard]] bool is_locked() const { return is_locked_; }

    /// If not, the lock may be older than this run of the server, and who was inside is not stored.
    [[nodiscard]] bool knows_members() const { return knows_members_; }

    // The members are those who have been inside since it was locked.
    void add_member(std::uint64_t person) {
        if (is_locked_) members_.set(person, {});
    }
    void drop_member(std::uint64_t person) { members_.erase(person); }
    [[nodiscard]] bool has_member(std::uint64_t person) const { return members_.find(person) != nullptr; }

    void restore(const std::vector<std::uint64_t>& members) {
        knows_members_ = true;
        for (const std::uint64_t person : members) members_.set(person, {});
    }

    /// Empty unless it is locked and knows them.
    [[nodiscard]] std::optional<std::vector<std::uint64_t>> members() const {
        if (!is_locked_ || !knows_members_) return std::nullopt;
        std::vector<std::uint64_t> people;
        for (const auto& [person, nothing] : members_.entries()) people.push_back(person);
        return people;
    }

private:
    PersonTable<std::monostate> members_;
    bool is_locked_ = false;
    bool knows_members_ = false;
};

}  // namespace tautline::net
