#include "client/sdk/src/guess.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <ranges>
#include <utility>

namespace tautline {
namespace {

constexpr std::size_t max_inputs = 512;
constexpr double lead_smoothing = 0.2;  // The weight of the latest answer.

// In real s.
constexpr double correction_time = 0.08;  // In which an offset falls to 1/e while the person acts.
constexpr double min_rejoin_time = 0.25;

constexpr double rejoin_leads = 4;  // So the body's own clock runs a quarter slow while it rejoins.

/// Takes back as much of a body's running straight on as went through a barrier. False if none did.
bool stop_short(Snapshot& world, std::size_t index, double overrun) {
    if (overrun <= 0) return false;
    BodyState& body = world.bodies[index];
    const Vec2 run = body.velocity * overrun;
    const Vec2 straight = std::exchange(body.position, body.position - run);
    body.position = Surroundings(world, index, length(run)).slide(body.position, straight);
    return body.position != straight;
}

}  // namespace

Guess::Guess(const Snapshot& world, BodyId body, Time now)
    : epoch_(world.epoch),
      placements_(world.structure->find_body(body)->placements),
      own_(world.body(body)),
      drawn_(own_.position),
      rejoin_time_(min_rejoin_time),
      time_(world.time),
      drawn_at_(now) {}

bool Guess::is_held() const {
    for (const Input& input : std::views::reverse(inputs_)) {
        if (input.act.kind != Act::Kind::push) return input.act.kind == Act::Kind::grab;
    }
    return false;
}

void Guess::add(std::uint64_t ticket, const Act& act) {
    if (inputs_.empty()) knows_lead_ = false;
    if (inputs_.size() == max_inputs) inputs_.pop_front();
    inputs_.push_back({ticket, act});
    is_ahead_ = true;
}

void Guess::hear_answer(std::uint64_t ticket, std::optional<double> applied) {
    const auto input = std::ranges::find(inputs_, ticket, &Input::ticket);
    if (input == inputs_.end()) return;
    if (applied) {
        input->applied = applied;
        const double measured = std::clamp(*applied - input->act.time, 0.0, max_guess_time);
        lead_ += (std::exchange(knows_lead_, true) ? lead_smoothing : 1) * (measured - lead_);
    } else if (input->act.kind == Act::Kind::push && inputs_.size() > 1) {
        inputs_.erase(input);
        has_news_ = true;
    } else {
        give_up();
    }
}

void Guess::give_up() {
    if (inputs_.empty()) return;
    inputs_.clear();
    lead_ = 0;
    rejoin_time_ = min_rejoin_time;
}

/// What has been done since the frame before, and the hand as it was then.
std::vector<Act> Guess::take_new_acts() {
    std::vector<Act> acts;
    for (Input& input : inputs_) {
        if (std::exchange(input.is_flown, true) && input.act.kind == Act::Kind::push) continue;
        acts.push_back({input.act.kind, input.act.vector, input.act.time - time_});
    }
    return acts;
}

/// What the server will do from the frame at `time` on.
std::vector<Act> Guess::acts_after(double time) const {
    std::vector<Act> acts;
    for (const Input& input : inputs_) {
        if (input.act.kind == Act::Kind::push && input.applied && *input.applied < time) continue;
        acts.push_back({input.act.kind, input.act.vector, input.act.time + lead_ - time});
    }
    return acts;
}

void Guess::drop_shown(double time, double interval) {
    // Within an interval of an act, a frame is a blend of before and after.
    const auto is_shown = [&](const Input& input) {
        return time >= (input.applied ? *input.applied + interval : input.act.time + max_guess_time);
    };
    std::uint64_t hand = 0;
    for (const Input& input : inputs_) {
        if (!is_shown(input)) continue;
        knows_lead_ = true;
        if (input.act.kind == Act::Kind::push) {
            has_news_ = true;
        } else {
            hand = input.ticket;
        }
    }
    std::erase_if(inputs_, [&](const Input& input) {
        if (input.act.kind == Act::Kind::push) return is_shown(input);
        return input.ticket < hand || (input.ticket == hand && input.act.kind == Act::Kind::let_go);
    });
}

/// Whether the body must fly on by itself, since it is not known which of the acts the frames show.
bool Guess::must_reckon() const {
    if (has_news_ || inputs_.empty()) return false;
    return !knows_lead_ || std::ranges::any_of(inputs_, [](auto& input) { return input.act.kind == Act::Kind::push; });
}

/// m within which this frame's flights stay, but for a spring's work.
double Guess::range_from(const BodyState& truth, const Snapshot& world, double elapsed) const {
    const BodyInfo& info = *world.structure->find_body(truth.id);
    const double span = lead_ + elapsed;
    double far =
        std::max(length(own_.position - truth.position) + length(offset_), length(drawn_.position() - truth.position));
    double speed = length(truth.velocity) + length(own_.velocity) +
                   length(world.structure->gravity + info.force / info.mass) * span;
    for (const Input& input : inputs_) {
        if (input.act.kind == Act::Kind::push) speed += length(input.act.vector) / info.mass;
        if (input.act.kind == Act::Kind::grab) far = std::max(far, length(input.act.vector - truth.position));
    }
    return far + speed * span + info.radius;
}

/// Shortens the lead once all acts show. Returns the share of the offset that is left after `waited` (real s).
double Guess::fade(double waited, double clock_speed) {
    if (!inputs_.empty()) {
        rejoin_time_ = std::max(min_rejoin_time, rejoin_leads * lead_ / clock_speed);
        return must_reckon() ? 1 : std::exp(-waited / correction_time);
    }
    const double left = rejoin_time_ > waited ? 1 - waited / rejoin_time_ : 0;
    rejoin_time_ *= left;
    lead_ *= left;
    return left;
}

bool Guess::draw(Snapshot& world, const GuessTerms& terms) {
    const BodyInfo* info = world.structure->find_body(body());
    if (world.epoch != epoch_ || info == nullptr || info->fixed || info->placements != placements_) return false;
    const auto index = static_cast<std::size_t>(info - world.structure->bodies.data());
    const bool is_stopped_short = stop_short(world, index, terms.overrun);
    const BodyState truth = world.bodies[index];
    if (terms.clock_speed == 0) give_up();

    const std::vector<Act> new_acts = take_new_acts();
    const double elapsed = std::clamp(world.time - std::exchange(time_, world.time), 0.0, max_guess_time);
    const double waited = std::max(to_seconds(terms.now - std::exchange(drawn_at_, terms.now)), 0.0);
    const Surroundings around(world, index, range_from(truth, world, elapsed));
    const Flight flight{*world.structure, *info, around, terms.max_force};

    drop_shown(world.time, terms.interval);
    const double lead_before = lead_;
    const double left = fade(waited, terms.clock_speed);
    const bool reckons = must_reckon();
    has_news_ = false;

    const double own_elapsed = std::max(elapsed + lead_ - lead_before, 0.0);
    const double ahead = reckons ? 0 : std::max(lead_ - own_elapsed, 0.0);
    const BodyState flown = is_ahead_ ? flight.fly(own_, new_acts, own_elapsed, ahead) : truth;
    own_ = reckons ? flown : flight.fly(truth, acts_after(world.time), lead_, 0);
    is_ahead_ = !inputs_.empty() || lead_ > 0;

    const Vec2 wanted = own_.position + (offset_ + flown.position - own_.position) * left;
    if (!drawn_.move(around, wanted, own_.position, truth.position, std::min(waited / min_rejoin_time, 1.0)))
        rejoin_time_ = std::max(rejoin_time_, min_rejoin_time);
    offset_ = drawn_.position() - own_.position;
    world.bodies[index] = {truth.id, drawn_.position(), own_.velocity};
    return !inputs_.empty() || rejoin_time_ > 0 || is_stopped_short;
}

}  // namespace tautline
