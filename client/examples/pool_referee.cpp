// Referees pool: it removes potted balls, keeps the score, and gives the cue ball to the player whose turn it is.
// Players open the server's page, and flick the white ball.
//
//     TAUTLINE_HOST_TOKEN=secret tautline-server serve
//     TAUTLINE_HOST_TOKEN=secret pool-referee [HOST:PORT]

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>

#include <tautline/client.hpp>

namespace {

using namespace std::chrono_literals;
using tautline::Event;
using tautline::Person;

constexpr tautline::Vec2 cue_spot{-0.635, 0};
constexpr std::size_t max_value_bytes = 256;

class Referee {
public:
    explicit Referee(tautline::Client client) : client_(std::move(client)) { rack(); }

    void watch() {
        for (;;) {
            const std::optional<Event> event = client_.next_event(200ms);
            if (client_.latest().epoch != epoch_) rack();  // A host has reset the table.
            const Event::Kind kind = event && event->epoch == epoch_ ? event->kind : Event::Kind::unknown;
            if (kind == Event::Kind::entered) pot(event->subject);
            if (kind == Event::Kind::rest) end_shot();
            const std::vector<Person> here = players();
            if (!here.empty() && std::ranges::find(here, turn_.id, &Person::id) == here.end()) give_turn(here.front());
            if (!shot_taken_ && length(client_.latest().body("cue").velocity) > 0) {
                shot_taken_ = true;
                client_.give("cue", client_.me().id);  // One flick a shot.
            }
        }
    }

private:
    void rack() {
        client_.pause();
        epoch_ = client_.load({.built_in = "billiards"}).epoch;
        client_.place("cue", cue_spot);
        client_.set_rules({.players_build = false});
        for (const tautline::BodyState& ball : client_.state().bodies) client_.give(ball.id, client_.me().id);
        client_.resume();
        client_.wait_until([this](const tautline::Snapshot& table) { return table.epoch == epoch_ && table.tick > 0; });
        scores_.clear();
        turn_ = {};
    }

    void pot(const tautline::NamedPart& ball) {
        if (ball.name == "cue") {
            fouled_ = true;
            client_.place("cue", {0, 0.9});  // Off the table, until the others have stopped.
            return;
        }
        client_.remove(tautline::BodyId{ball.id});
        potted_ = true;
        client_.say(turn_.name + " pots a ball, and has " + std::to_string(++scores_[turn_.name]));
        show_score();
    }

    void end_shot() {
        if (fouled_) client_.place("cue", cue_spot);
        const bool goes_again = potted_ && !fouled_;
        potted_ = fouled_ = false;
        if (client_.state().bodies.size() == 1) {
            client_.say(std::ranges::max_element(scores_, {}, [](const auto& score) { return score.second; })->first +
                        " wins");
            return rack();
        }
        const std::vector<Person> here = players();
        const auto index = static_cast<std::size_t>(std::ranges::find(here, turn_.id, &Person::id) - here.begin());
        if (!here.empty()) give_turn(here[(index + (goes_again ? 0 : 1)) % here.size()]);
    }

    void give_turn(const Person& player) try {
        client_.wait_until([](const tautline::Snapshot& table) { return length(table.body("cue").velocity) == 0; });
        client_.give("cue", player.id);
        turn_ = player;
        shot_taken_ = false;
        client_.say(player.name + " to play");
        scores_.try_emplace(player.name, 0);
        show_score();
    } catch (const tautline::Error&) {
        turn_ = {};  // They have just left, or the ball is still rolling.
    }

    /// The scene has a label for each of these.
    void show_score() {
        std::string score;
        for (const auto& [name, balls] : scores_) {
            const std::string entry = (score.empty() ? "" : " · ") + name + ' ' + std::to_string(balls);
            if (score.size() + entry.size() <= max_value_bytes) score += entry;
        }
        client_.set_values({{"score", score}, {"turn", turn_.name}});
    }

    [[nodiscard]] std::vector<Person> players() const {
        std::vector<Person> people = client_.people();
        std::erase_if(people, [](const Person& person) { return person.role != tautline::Role::player; });
        return people;
    }

    tautline::Client client_;
    std::uint64_t epoch_ = 0;
    Person turn_;
    std::map<std::string, int> scores_;
    bool shot_taken_ = false;
    bool potted_ = false;
    bool fouled_ = false;
};

}  // namespace

int main(int argc, char** argv) try {
    const char* token = std::getenv("TAUTLINE_HOST_TOKEN");
    const tautline::ClientOptions options{.host_token = token != nullptr ? token : "",
                                          .name = "Referee",
                                          .subscription = {.zones = true, .rest = true, .people = true}};
    Referee(tautline::Client(argc > 1 ? argv[1] : "localhost", options)).watch();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
