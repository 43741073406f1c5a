#pragma once

#include <string>
#include <vector>

#include "server/app/manager.hpp"
#include "server/group/group.hpp"

// What ties a server's rooms to its group.
namespace tautline::app {

/// The Journal of a group's database.
class GroupJournal final : public Journal {
public:
    explicit GroupJournal(group::Group& group) : group_(group) {}

    [[nodiscard]] std::vector<v1::Record> load(const std::string& room, int checkpoints) const override;
    void append(const std::string& room, std::int64_t term, std::vector<v1::Record>& records, Done done) override;
    void erase(const std::string& room, std::int64_t term, Done done) override;
    [[nodiscard]] bool outwaits_trouble() const override { return true; }
    [[nodiscard]] bool is_in_doubt(std::int64_t term) const override { return group_.is_in_doubt(term); }
    [[nodiscard]] std::string trouble() const override { return group_.trouble(); }

private:
    group::Group& group_;
};

/// Opens and stops the rooms whose leases the group takes and gives up.
class GroupRooms final : public group::RoomHost {
public:
    /// `make_main` is for a group that has no main room yet.
    GroupRooms(Manager& manager, Runner::Opener make_main) : manager_(manager), make_main_(std::move(make_main)) {}

    [[nodiscard]] std::function<void()> load(const store::postgres::Lease& lease,
                                             const std::vector<std::string>& rooms) override;
    void drop(const std::string& family) override { manager_.drop(family); }
    void hand_over(const std::string& family, const std::function<void(std::size_t)>& done) override {
        manager_.hand_over(family, done);
    }
    [[nodiscard]] double share_of_parts() const override { return manager_.services().budget->used(); }

private:
    Manager& manager_;
    Runner::Opener make_main_;
};

}  // namespace tautline::app
