#pragma once

#include <memory>
#include <optional>

#include "server/group/finder.hpp"

namespace tautline::group {

/// Does what a server of the group asks of this one, which may be itself.
class Errands {
public:
    Errands(Context& context, Finder& finder, Holdings& holdings, Rulings& rulings)
        : context_(context), finder_(finder), holdings_(holdings), rulings_(rulings) {}

    /// Answers its requests until it ends, or becomes a client's line.
    Task<> serve(std::shared_ptr<PeerLink> link);

    /// Empty if the room was lost before it answered.
    [[nodiscard]] Task<std::optional<v1::Reply>> run(const v1::Errand& errand);

    [[nodiscard]] Task<v1::Census> count(bool with_attendees);

private:
    Task<v1::PeerAnswer> answer(const v1::PeerRequest& request);
    void admit(const v1::Passage& passage, PeerLink& link);

    Context& context_;
    Finder& finder_;
    Holdings& holdings_;
    Rulings& rulings_;
};

/// What a client is told if its room leaves between being found and being joined.
[[nodiscard]] v1::Close room_has_left();

}  // namespace tautline::group
