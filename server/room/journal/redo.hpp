#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "server/room/sandbox.hpp"

namespace tautline::room {

/// Makes stored edits again, and keeps count of the changes that no longer apply. A changed solver can bring that
/// about, as by losing a body that a later edit names.
class Redo {
public:
    void apply(const v1::Record& record, Sandbox& sandbox, const std::stop_token& stop = {});

    /// For the user. Empty if every change has applied.
    [[nodiscard]] std::optional<std::string> warning() const;

private:
    void apply(const v1::Edit& edit, Sandbox& sandbox, const std::stop_token& stop = {});
    void apply(const v1::StoredCommand& stored, Sandbox& sandbox);
    void note_failure(std::uint64_t tick, const std::string& cause);

    std::size_t failures_ = 0;
    std::string first_failure_;
};

}  // namespace tautline::room
