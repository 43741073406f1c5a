#include "server/physics/step/string_paths.hpp"

#include <algorithm>
#include <numeric>

#include "server/physics/budget.hpp"

namespace tautline::physics {
namespace {

constexpr std::uint32_t max_tries = 256;  // Of a body's strings, for one that takes a path on.

class PathCutter {
public:
    explicit PathCutter(const State& state)
        : state_(state), starts_(state.bodies.size() + 2), left_(state.bodies.size()), path_of_(state.bodies.size()) {
        for (std::uint32_t i = 0; i < state.strings.size(); ++i) {
            abandon_if_stopped();
            const String& string = state.strings.parts[i];
            const Tie tie{i, state.bodies.find(string.a).value_or(0), state.bodies.find(string.b).value_or(0), false,
                          string.offset_b - string.offset_a};
            if (string.is_routed() || (is_fixed(tie.a) && is_fixed(tie.b))) continue;
            loose_.push_back(tie);
            ++left_[tie.a];
            ++left_[tie.b];
        }
        std::partial_sum(left_.begin(), left_.end(), starts_.begin() + 2);
        ties_at_.resize(2 * loose_.size());
        for (std::uint32_t i = 0; i < loose_.size(); ++i) {
            ties_at_[starts_[loose_[i].a + 1]++] = i;
            ties_at_[starts_[loose_[i].b + 1]++] = i;
        }
        fronts_ = starts_;
        taken_.resize(loose_.size());
    }

    /// A path that starts at an anchor, a loose end or a fork does not cut a rope in two.
    std::vector<Tie> cut() && {
        const std::uint32_t count = state_.bodies.size();
        for (std::uint32_t body = 0; body < count; ++body) {
            while (is_fixed(body) && left_[body] > 0) walk_from(body);
        }
        for (std::uint32_t body = 0; body < count; ++body) {
            if (left_[body] % 2 == 1) walk_from(body);
        }
        for (std::uint32_t body = 0; body < count; ++body) {
            while (left_[body] > 0) walk_from(body);
        }
        return std::move(paths_);
    }

private:
    [[nodiscard]] bool is_fixed(std::uint32_t body) const { return state_.bodies.parts[body].fixed; }

    void walk_from(std::uint32_t body) {
        ++path_count_;
        for (bool first = true; (first || !is_fixed(body)) && extend(body, first); first = false)
            body = paths_.back().b;
    }

    bool extend(std::uint32_t body, bool first) {
        abandon_if_stopped();
        path_of_[body] = path_count_;
        const std::uint32_t end = starts_[body + 1];
        std::uint32_t& front = fronts_[body];
        while (front < end && taken_[ties_at_[front]]) ++front;
        for (std::uint32_t i = front; i < std::min(end, front + max_tries); ++i) {
            Tie tie = loose_[ties_at_[i]];
            if (tie.a != body) tie = {tie.string, tie.b, tie.a, false, -tie.offset};
            if (taken_[ties_at_[i]] || (path_of_[tie.b] == path_count_ && !is_fixed(tie.b))) continue;
            taken_[ties_at_[i]] = true;
            --left_[tie.a];
            --left_[tie.b];
            tie.continues_path = !first;
            paths_.push_back(tie);
            return true;
        }
        return false;
    }

    const State& state_;
    std::vector<Tie> loose_;
    std::vector<std::uint32_t> starts_;  // Where each body's list begins in `ties_at_`.
    std::vector<std::uint32_t> fronts_;  // The same, past the ties that are taken, which keeps a large hub cheap.
    std::vector<std::uint32_t> ties_at_;
    std::vector<std::uint32_t> left_;
    std::vector<std::uint32_t> path_of_;
    std::vector<bool> taken_;
    std::vector<Tie> paths_;
    std::uint32_t path_count_ = 0;
};

}  // namespace

std::vector<Tie> cut_into_paths(const State& state) {
    return state.strings.size() == 0 ? std::vector<Tie>{} : PathCutter(state).cut();
}

}  // namespace tautline::physics
