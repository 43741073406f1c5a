#include <tautline/link_conditions.hpp>

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <stdexcept>
#include <string>

#include <tautline/printable.hpp>

namespace tautline {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr int max_burst = 10'000;
constexpr int max_delay_seconds = 60;

struct Unit {
    std::string_view symbol;
    double per_whole = 1;
};

std::invalid_argument fault(const std::string& cause) { return std::invalid_argument("the simulated link: " + cause); }

template <class Number>
Number read(std::string_view key, std::string_view text, std::initializer_list<Unit> units, const char* examples) {
    Number value{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view rest = text.substr(static_cast<std::size_t>(stop - text.data()));
    for (const Unit& unit : units) {
        if (error == std::errc{} && unit.symbol == rest) {
            return value / static_cast<Number>(unit.per_whole);
        }
    }
    throw fault(std::string(key) + " is written like " + examples + ", not \"" + printable(text) + '"');
}

void set(LinkConditions& conditions, std::string_view key, std::string_view text) {
    const auto chance = [&] { return read<double>(key, text, {{""}, {"%", 100}}, "0.05 or 5%"); };
    const auto time = [&] { return Seconds(read<double>(key, text, {{"s"}, {"ms", 1000}}, "50ms or 0.05s")); };
    if (key == "loss") {
        conditions.loss = chance();
    } else if (key == "burst") {
        conditions.burst = read<double>(key, text, {{""}}, "3");
    } else if (key == "delay") {
        conditions.delay = time();
    } else if (key == "jitter") {
        conditions.jitter = time();
    } else if (key == "duplicate") {
        conditions.duplicate = chance();
    } else if (key == "reorder") {
        conditions.reorder = chance();
    } else if (key == "seed") {
        conditions.seed = read<std::uint64_t>(key, text, {{""}}, "7");
    } else {
        throw fault('"' + printable(key) + "\" is not one of loss, burst, delay, jitter, duplicate, reorder and seed");
    }
}

void require_between(const std::string& key, double value, int least, int most, const char* unit = "") {
    if (value >= least && value <= most) return;
    throw fault(key + " must be from " + std::to_string(least) + " to " + std::to_string(most) + unit);
}

}  // namespace

LinkConditions parse_link_conditions(std::string_view text) {
    LinkConditions conditions;
    for (std::size_t start = 0; start <= text.size();) {
        const std::string_view item = text.substr(start, text.find(',', start) - start);
        const std::size_t equals = item.find('=');
        if (equals == std::string_view::npos) {
            throw fault('"' + printable(item) + "\" is not KEY=VALUE; write, for example, loss=5%,delay=50ms");
        }
        set(conditions, item.substr(0, equals), item.substr(equals + 1));
        start += item.size() + 1;
    }
    validate(conditions);
    return conditions;
}

void validate(const LinkConditions& conditions) {
    require_between("loss", conditions.loss, 0, 1);
    require_between("burst", conditions.burst, 1, max_burst);
    require_between("delay", conditions.delay.count(), 0, max_delay_seconds, " s");
    require_between("jitter", conditions.jitter.count(), 0, max_delay_seconds, " s");
    require_between("duplicate", conditions.duplicate, 0, 1);
    require_between("reorder", conditions.reorder, 0, 1);
}

}  // namespace tautline
