#pragma once

#include <cstdint>
#include <deque>
#include <variant>

#include <tautline/v1/group.pb.h>

#include "server/group/context.hpp"

namespace tautline::group {

/// Keeps this server's Moderation like the others', through the database.
class Rulings {
public:
    explicit Rulings(Context& context);

    /// For one that has been applied here. It is written when the database allows.
    void publish(v1::Ruling ruling);
    [[nodiscard]] bool are_written() const { return unwritten_.empty(); }

    /// Applies those that the database has. False if it could not be read.
    Task<bool> catch_up(Time deadline);
    [[nodiscard]] std::int64_t last() const { return last_; }

    /// The database has gone back to before this one, as after a restore.
    void go_back_to(std::int64_t number) { last_ = number; }

private:
    Task<> write_published();
    Task<bool> read();

    Context& context_;
    std::deque<v1::Ruling> unwritten_;
    std::int64_t last_ = 0;
    Batcher<std::monostate, bool> reader_;
};

}  // namespace tautline::group
