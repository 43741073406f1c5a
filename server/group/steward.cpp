#include "server/group/steward.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include <tautline/printable.hpp>

#include "server/store/postgres/schema.hpp"

namespace tautline::group {
namespace {

constexpr std::chrono::milliseconds watch_interval{100};

/// How long the finding holds that no other server has the database either. It is renewed long before.
constexpr Duration absence_time = 3 * peer_patience;

}  // namespace

Steward::Steward(Context& context, Peers& peers, Holdings& holdings, Rulings& rulings, const RoomHost& host,
                 std::int64_t secrets)
    : context_(context), peers_(peers), holdings_(holdings), rulings_(rulings), host_(host), secrets_(secrets) {}

void Steward::check_members() {
    const auto clashes = [this](const postgres::Member& other) {
        return other.time_left > Duration() && (other.address == context_.address || other.secrets != secrets_);
    };
    for (first_look_ = Clock::now();; std::this_thread::sleep_for(watch_interval)) {
        const std::vector<postgres::Member> members = read_members(*connection_);
        const auto clash = std::ranges::find_if(members, clashes);
        if (clash == members.end()) return;
        if (Clock::now() < *first_look_ + postgres::lease_time + renewal_interval) continue;
        throw store::StoreError(
            clash->address == context_.address
                ? "another server of the group is at " + clash->address + "; give each its own with --advertise"
                : "the server " + printable(clash->address) +
                      " of the group has another TAUTLINE_PASSWORD or TAUTLINE_HOST_TOKEN; give them all the same, or "
                      "stop them all to change those");
    }
}

Task<> Steward::start() {
    co_await renew();
    context_.loop.repeat({}, [this] { return take_turn(); });
    context_.loop.repeat(watch_interval, [this] { return watch(); });
}

Task<> Steward::take_turn() {
    co_await bell_.wait(has_resigned_ ? Time::max() : next_renewal_);
    if (has_resigned_) co_return;
    try {
        if (Clock::now() >= next_renewal_) co_await renew();
        if (!wanted_.empty()) co_await claim_wanted();
    } catch (const store::StoreError& error) {
        if (context_.contact.steady_for() > Duration())
            context_.log.warn("cannot renew or claim leases: {}", error.what());
        context_.contact.note_failure(error.what());
    }
}

postgres::Member Steward::self() const {
    const ServerOptions& options = context_.options;
    const double rooms = static_cast<double>(holdings_.size()) / static_cast<double>(options.max_rooms);
    const double clients =
        static_cast<double>(context_.listener.client_count()) / static_cast<double>(options.admission.max_clients);
    const double parts = host_.share_of_parts();
    return {.id = context_.database.id(),
            .address = context_.address,
            .secrets = secrets_,
            .leases = static_cast<std::int64_t>(holdings_.size()),
            .load = static_cast<std::int64_t>((rooms + clients + parts) * whole_load),
            .takes_rooms = !context_.is_draining && !is_outdated_ && std::max({rooms, clients, parts}) < 1};
}

Task<> Steward::renew() {
    const Time sent = Clock::now();
    next_renewal_ = sent + renewal_interval;
    const std::int64_t known_ruling = rulings_.last();
    const postgres::Member own = self();
    const auto extend = [&] { return postgres::renew(*connection_, own); };
    const postgres::Renewal renewal = co_await desk_.run(extend);

    // It counts as in touch only once it has dropped what it has lost, and knows who is kept out.
    const std::set<std::int64_t> strays = holdings_.reconcile(renewal.terms);
    peers_.update(renewal.members, sent);
    if (renewal.last_ruling < known_ruling) rulings_.go_back_to(renewal.last_ruling);
    if (renewal.last_ruling > rulings_.last()) {
        const bool has_read = co_await rulings_.catch_up(first_look_ ? Time::max() : Clock::now() + peer_patience);
        if (!has_read && !context_.contact.is_in_touch())
            throw store::StoreError("cannot read from the database who is kept out");
    }
    context_.contact.note_renewal(std::exchange(first_look_, std::nullopt).value_or(Clock::now()),
                                  sent + postgres::lease_time);

    if (renewal.schema_version > std::ssize(postgres::migrations()) && !std::exchange(is_outdated_, true))
        context_.log.warn("a newer server has migrated the database, so this one takes no more rooms; update it");
    const auto give_back = [&] { orphan(*connection_, own.id, strays); };
    if (!strays.empty()) co_await desk_.run(give_back);
    co_await claim_orphans(renewal);
}

Task<> Steward::claim_orphans(const postgres::Renewal& renewal) {
    std::int64_t leases = renewal.orphans;
    std::int64_t takers = 0;
    bool has_expired = false;
    for (const postgres::Member& member : renewal.members) {
        const bool lives = member.time_left > Duration();
        has_expired = has_expired || !lives;
        leases += lives && member.takes_rooms ? member.leases : 0;
        takers += lives && member.takes_rooms ? 1 : 0;
    }
    // After the database has been away, the others get as long to come back as this server had.
    if (has_expired && context_.contact.steady_for() >= postgres::lease_time) {
        const auto remove = [this] { remove_expired(*connection_); };
        co_await desk_.run(remove);
        next_renewal_ = std::min(next_renewal_, Clock::now() + renewal_interval / 10);
    }
    const postgres::Member own = self();
    if (renewal.orphans == 0 || context_.is_draining || is_outdated_ || (!own.takes_rooms && takers > 0)) co_return;
    const std::int64_t share = takers == 0 ? renewal.orphans : (leases + takers - 1) / takers - own.leases;
    const auto take = [&] { return postgres::claim_orphans(*connection_, own.id, std::max<std::int64_t>(share, 1)); };
    const std::vector<postgres::Lease> taken = co_await desk_.run(take);
    for (const postgres::Lease& lease : taken) holdings_.take(lease);
}

Task<> Steward::claim(std::string family, bool may_make, Time deadline) {
    if (is_outdated_ || context_.is_draining) co_return;
    if (may_make) to_make_.insert(family);
    wanted_.insert(std::move(family));
    const Later<bool> tried = claimants_.emplace_back(context_.loop);
    bell_.set(true);
    co_await tried.wait(deadline);
}

Task<> Steward::claim_wanted() {
    const std::set<std::string> wanted = std::exchange(wanted_, {});
    const std::set<std::string> to_make = std::exchange(to_make_, {});
    const std::vector<Later<bool>> claimants = std::exchange(claimants_, {});
    const auto take = [&] { return postgres::claim(*connection_, context_.database.id(), wanted, to_make); };
    std::exception_ptr failure;
    try {
        const std::vector<postgres::Lease> taken = co_await desk_.run(take);
        for (const postgres::Lease& lease : taken) holdings_.take(lease);
    } catch (const store::StoreError&) {
        failure = std::current_exception();
    }
    for (const Later<bool>& claimant : claimants) claimant.set(true);
    if (failure) std::rethrow_exception(failure);
}

Task<> Steward::resign(Time deadline) {
    has_resigned_ = true;
    const Later<bool> removed(context_.loop);
    desk_.post([this, removed] {
        try {
            remove_member(*connection_, context_.database.id());
        } catch (const store::StoreError& error) {
            context_.log.warn("cannot leave the group, so its rooms wait until its leases end: {}", error.what());
        }
        removed.set(true);
    });
    co_await removed.wait(deadline);
}

Task<> Steward::watch() {
    report();
    if (context_.contact.is_in_touch()) co_return;
    const Time asked = Clock::now();
    if (!holdings_.empty()) {
        // This decides only who keeps showing a room. Who may write to it is for the database alone.
        v1::PeerRequest probe;
        probe.set_probe(true);
        const std::set<std::string> others = peers_.others();
        const std::vector<v1::PeerAnswer> answers = co_await peers_.ask_each(others, probe);
        if (context_.contact.is_in_touch()) co_return;
        if (std::ranges::any_of(answers, &v1::PeerAnswer::has_database))
            holdings_.drop_all("this one has lost touch with the database");
        if (answers.empty() && !others.empty())
            holdings_.drop_all("this one reaches neither the database nor the other servers");
    }
    context_.contact.note_away(asked + absence_time);
}

void Steward::report() {
    const std::string trouble = context_.trouble();
    if (trouble == reported_ || (trouble.empty() && !context_.contact.is_in_touch())) return;
    context_.listener.report_storage(trouble);
    if (trouble.empty()) context_.log.info("the database can be written again");
    if (reported_.empty()) context_.log.error("{}. Rooms take no changes here until it can be written", trouble);
    reported_ = trouble;
}

}  // namespace tautline::group
