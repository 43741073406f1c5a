#include "server/group/group.hpp"

#include <future>
#include <optional>
#include <thread>
#include <utility>

#include <asio/executor_work_guard.hpp>
#include <asio/use_future.hpp>

#include "common/memory.hpp"
#include "common/protocol/address.hpp"
#include "common/security/secrets.hpp"
#include "server/group/commands.hpp"
#include "server/group/usher.hpp"
#include "server/net/sockets/own_name.hpp"
#include "server/store/postgres/schema.hpp"

namespace tautline::group {
namespace {

constexpr std::chrono::milliseconds rest_interval{500};

std::string address_of(const ServerOptions& options, std::uint16_t port) {
    if (options.advertise.empty()) return Address{net::name_to_dial(options.host), port}.text();
    const Address address = parse_address(options.advertise, port);
    if (address.host == "0.0.0.0" || address.host == "::")
        throw std::invalid_argument("--advertise needs an address that others can dial, not " + address.host);
    return address.text();
}

std::int64_t fingerprint_of(const Admission& admission, const std::string& salt) {
    return static_cast<std::int64_t>(
        fingerprint(salt + digest_of(admission.password) + digest_of(admission.host_token)));
}

}  // namespace

struct Group::Inside {
    explicit Inside(const ServerOptions& given) : options(given) {}

    const ServerOptions& options;
    postgres::Database database{options.database.value()};
    postgres::Secrets secrets = set_up(*database.connect());
    Loop loop{[log = options.log](const std::exception& error) { log->error("in the group: {}", error.what()); }};
    Contact contact;
    std::unique_ptr<Parts> parts;
};

/// All that needs the listener.
struct Group::Parts {
    Parts(Inside& inside, net::Listener& listener, RoomHost& host)
        : context{inside.options,  *inside.options.log, inside.loop,    listener,
                  inside.database, committer,           inside.contact, address_of(inside.options, listener.port())},
          peers(context, inside.secrets.peer_key),
          holdings(context, host),
          steward(context, peers, holdings, rulings, host,
                  fingerprint_of(inside.options.admission, inside.secrets.peer_key)),
          committer(inside.database, inside.options.retention, committer_hooks()) {}

    [[nodiscard]] postgres::Committer::Hooks committer_hooks() {
        return {
            .on_lost =
                [this](const postgres::Lease& lease) {
                    asio::post(context.loop, [this, lease] { holdings.drop(lease, "the database refused its term"); });
                },
            .on_commit = [this](Duration cost,
                                bool failed) { context.listener.metrics().count_commit(to_seconds(cost), failed); }};
    }

    /// Before the listener starts.
    void hook_into(net::Lobby& lobby) {
        lobby.metrics.add_group();
        lobby.group.emplace().submit = [this, &lobby](room::Request request, const auto& home, room::Outcome blank) {
            commands.submit(std::move(request), home, std::move(blank), lobby);
        };
        lobby.moderation.on_ruling = [this](const v1::Ruling& ruling) {
            asio::post(context.loop, [this, ruling] { rulings.publish(ruling); });
        };
        context.listener.screen_with([this](net::Line line) { usher.receive(std::move(line)); });
    }

    /// Returns once the network's threads have done all that the tasks asked of them.
    void unhook() const {
        std::promise<void> unhooked;
        context.listener.visit([&](net::Lobby& lobby, net::Stirred&) {
            lobby.group->submit = [](const room::Request&, const auto&, const room::Outcome&) {};
            lobby.moderation.on_ruling = [](const v1::Ruling&) {};
            context.listener.screen_with([](net::Line) {});
            unhooked.set_value();
        });
        unhooked.get_future().wait();
    }

    Task<> start() {
        co_await steward.start();
        context.loop.repeat(rest_interval, [this] { return holdings.rest(); });
        // So that a new group lists its main room from the first.
        v1::Knock main;
        main.set_room(main_room);
        co_await holdings.find(main, Clock::now() + peer_patience);
    }

    Task<> wait_until(const auto& condition, Time deadline) {
        while (!condition() && context.contact.is_in_touch() && Clock::now() < deadline)
            co_await context.loop.sleep(std::chrono::milliseconds(2));
    }

    Task<> drain() {
        const Time deadline = Clock::now() + drain_patience;
        context.is_draining = true;
        const auto announce = [](net::Lobby& lobby, net::Stirred&) { lobby.group->is_draining = true; };
        co_await context.visit(announce);
        const auto are_answered = [this] { return commands.are_done(); };
        co_await wait_until(are_answered, deadline - drain_patience * 3 / 4);
        co_await holdings.hand_over_all();
        const auto have_gone = [this] { return holdings.empty(); };
        co_await wait_until(have_gone, deadline);
        holdings.drop_all("this one is stopping, and could not store the last of it");
        co_await steward.resign(Clock::now() + drain_patience / 4);
    }

    void run(Task<> task) const { asio::co_spawn(context.loop, std::move(task), asio::use_future).get(); }

    Context context;
    Peers peers;
    Holdings holdings;
    Rulings rulings{context};
    Steward steward;
    Finder finder{context, peers, holdings, steward};
    Errands errands{context, finder, holdings, rulings};
    Usher usher{context, peers, finder, errands};
    Commands commands{context, peers, finder, errands, rulings};
    postgres::Committer committer;
    std::thread thread;
};

Group::Group(ServerOptions& options) : inside_(std::make_unique<Inside>(options)) {
    if (options.admission.host_token.empty()) options.admission.host_token = inside_->secrets.host_token;
}

Group::~Group() = default;

void Group::join(net::Listener& listener, RoomHost& host, const std::function<void()>& listen) {
    Parts& parts = *(inside_->parts = std::make_unique<Parts>(*inside_, listener, host));
    parts.steward.check_members();
    parts.hook_into(*listener.lobby());
    listen();
    parts.thread = std::thread([&loop = inside_->loop] {
        const auto work = asio::make_work_guard(loop);
        while (!has_memory_for([&loop] { loop.run(); })) continue;
    });
    parts.run(parts.start());
}

void Group::leave() {
    Parts* parts = inside_->parts.get();
    if (parts == nullptr) return;
    const bool has_run = parts->thread.joinable();
    if (has_run) {
        has_memory_for([parts] { parts->run(parts->drain()); });
        inside_->loop.stop();
        parts->thread.join();
    }
    // Other threads may still be working with the tasks' variables, so those go last.
    inside_->database.give_up();
    parts->committer.stop();
    parts->context.queries.stop();
    parts->holdings.stop();
    parts->steward.stop();
    if (has_run) parts->unhook();
    inside_->loop.shutdown();
}

const std::string& Group::address() const { return inside_->parts->context.address; }
postgres::Database& Group::database() { return inside_->database; }
postgres::Committer& Group::committer() { return inside_->parts->committer; }
std::string Group::trouble() const { return inside_->parts->context.trouble(); }

bool Group::is_in_doubt(std::int64_t term) const {
    return inside_->contact.state() == Contact::State::in_doubt || !inside_->parts->committer.holds(term);
}

}  // namespace tautline::group
