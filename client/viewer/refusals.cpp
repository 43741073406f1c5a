#include "client/viewer/refusals.hpp"

namespace tautline::viewer {

void Refusals::follow(std::future<Receipt> answer) {
    if (answers_.size() == max_followed) answers_.pop_front();
    answers_.push_back(std::move(answer));
}

std::optional<std::string> Refusals::poll(Time now) {
    // The server answers in order, so only the oldest needs a look.
    while (!answers_.empty() && answers_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        try {
            answers_.front().get();
        } catch (const Error& error) {
            reason_ = error.what();
            shown_until_ = now + shown_for;
        }
        answers_.pop_front();
    }
    return now < shown_until_ ? std::optional(reason_) : std::nullopt;
}

}  // namespace tautline::viewer
