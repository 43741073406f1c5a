#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tautline/batch.hpp>
#include <tautline/connection.hpp>
#include <tautline/error.hpp>
#include <tautline/events.hpp>
#include <tautline/route_path.hpp>
#include <tautline/snapshot.hpp>

namespace tautline {

/// The server's word that a command applied.
struct Receipt {
    std::uint64_t epoch = 0;
    std::uint64_t tick = 0;  ///< It applied at this tick's instant; snapshots of later ticks show it.
};

/// The ids of what `Client::add` made, in the order of the piece. Beads and links come after bodies and strings.
struct Added : Receipt {
    std::vector<BodyId> bodies;
    std::vector<StringId> strings;
    std::vector<WallId> walls;
    std::vector<ZoneId> zones;
    std::vector<RodId> rods{};
    std::vector<SpringId> springs{};
    std::vector<LabelId> labels{};
};

/// What an undo or a redo did.
struct Undone : Receipt {
    std::string summary;  ///< One line for people, safe to print.
};

/// The exact state that a step ended in.
struct Stepped : Snapshot {
    std::vector<Event> events;  ///< Those on the way, in order: at most 16,384, the last of which is then a gap.
    Added added;                ///< By the step's edits.
};

/// A connection to a server, and a replica of its world that is kept current in the background.
///
/// Any thread may call any method. Those that wait throw TimedOut after `ClientOptions::timeout`, and ConnectionError
/// once the connection has ended. Those that do not wait go on giving the last that was known. A command waits for its
/// answer, and throws Refused if the server says no.
class Client {
public:
    /// Joins the server at "HOST", "HOST:PORT" or "[IPV6]:PORT", and returns once the world is known. A host does not
    /// wait for a room that is too busy to show it; `latest` and `sample` then do.
    /// Throws ConnectionError, Refused, or std::invalid_argument if `address` has none of those forms.
    explicit Client(std::string_view address = "localhost:7777", const ClientOptions& options = {});
    Client(Client&&) noexcept;
    Client& operator=(Client&&) noexcept;
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    /// The newest snapshot that arrived whole.
    [[nodiscard]] Snapshot latest() const;

    /// The world time (s) to draw now. It runs evenly, as close behind the snapshots as the link allows, and never goes
    /// back within an epoch.
    [[nodiscard]] double render_time() const;

    /// The world interpolated at `time`, which is held to the snapshots kept and a short extrapolation past them.
    /// Nothing is extrapolated past a pause.
    [[nodiscard]] Snapshot sample(double time) const;

    /// The world to draw now. It is that at `render_time`, unless that time was a guess which the world has not
    /// reached, as after a stall around a pause. Then it goes back to the server's state, and on from there.
    /// The body that this client holds or has just pushed is drawn ahead, by a guess that no other call shows.
    [[nodiscard]] Snapshot sample() const;

    [[nodiscard]] ConnectionStatus status() const;

    /// How many snapshots have arrived whole. It copies none of them.
    [[nodiscard]] std::uint64_t snapshots_received() const;

    /// Asks the server for its exact state, which shows every command that this client sent before.
    [[nodiscard]] Snapshot state();

    /// Waits up to `patience` for the oldest kept snapshot whose sequence is above `after_sequence`. Bodies and
    /// routes whose datagram was lost are estimated, and the snapshot is then not `exact`.
    [[nodiscard]] std::optional<Snapshot> next_snapshot(std::uint64_t after_sequence,
                                                        std::chrono::milliseconds patience) const;

    /// Waits until `latest` meets the condition, and returns that snapshot.
    Snapshot wait_until(const std::function<bool(const Snapshot&)>& condition) const;
    Snapshot wait_for_tick(std::uint64_t tick) const;  ///< That tick or a later one.

    /// A scene file that loads to the world as it is now.
    [[nodiscard]] std::string export_scene();

    // Playing. `state` shows a command at once, and `latest` a snapshot later.

    Receipt push(const BodyRef& body, Vec2 impulse);  ///< N s

    /// The same without waiting: the future holds the receipt or the error, and may be dropped.
    std::future<Receipt> push_async(const BodyRef& body, Vec2 impulse);

    /// Pulls the body towards `target` (m) with a bounded force, until the next grab, `let_go`, or this client goes.
    Receipt grab(const BodyRef& body, Vec2 target);
    Receipt let_go();

    // The same without waiting, for a program that draws meanwhile.
    std::future<Receipt> grab_async(const BodyRef& body, Vec2 target);
    std::future<Receipt> let_go_async();

    // Building.

    /// Adds all of a piece of a scene, such as `{"bodies": [...], "strings": [...]}`, or none of it. Its parts may
    /// be tied to bodies that are in the world, or run round them, by name or as "#ID".
    Added add(std::string_view piece);

    /// The same, but the server makes free names of the piece's: "ball" becomes "ball 7".
    Added add_numbered(std::string_view piece);

    Receipt move(const Selection& parts, Vec2 by);  ///< m. The bodies stop.
    Added copy(const Selection& parts, Vec2 by);    ///< With what ties the bodies together, and numbered names.

    /// `fields` has some of the part's keys in a scene file, as in `{"mass": 2}`.
    Receipt set(const PartRef& part, std::string_view fields);
    Receipt remove(const PartRef& part);  ///< A body takes its strings, rods and springs with it.
    Receipt set_link(const LinkRef& link, std::string_view fields);
    Receipt remove_link(const LinkRef& link);
    Receipt set_label(LabelId label, std::string_view fields);  ///< One that has a name is a PartRef too.
    Receipt remove_label(LabelId label);
    Receipt cut(const PartRef& string);

    /// Puts a body at `position` (m) with `velocity` (m/s). Viewers draw a jump.
    Receipt place(const BodyRef& body, Vec2 position, Vec2 velocity = {});
    Receipt set_force(const BodyRef& body, Vec2 force);  ///< N, for as long as the world runs.
    Receipt set_gravity(Vec2 gravity);                   ///< m/s^2
    Receipt set_title(std::string_view title);
    Added apply(const Batch& edits);

    /// Takes back this person's latest edit or, for a host, a reset, a load, a restore or a rewind. `force` overrides
    /// ErrorCode::needs_force.
    Undone undo(bool force = false);
    Undone redo(bool force = false);

    // People and events.

    [[nodiscard]] Person me() const;
    [[nodiscard]] RoomInfo room() const;
    Receipt set_profile(std::string_view name, std::optional<std::uint32_t> color = {});

    /// Shows the others where this client points (m), or that it points nowhere.
    void point(std::optional<Vec2> position);
    Receipt say(std::string_view text, const std::optional<PersonRef>& recipient = {});

    /// Replaces the subscription, which the next five depend on.
    Receipt subscribe(const Subscription& wanted);
    [[nodiscard]] std::vector<Person> people() const;
    [[nodiscard]] std::map<PersonId, Vec2> pointers() const;
    [[nodiscard]] std::optional<Readings> readings() const;  ///< The latest.
    [[nodiscard]] std::vector<Event> take_events();
    [[nodiscard]] std::optional<Event> next_event(std::chrono::milliseconds patience);

    [[nodiscard]] std::vector<RoomStatus> rooms();

    // The clock. These and all that follow are for hosts, except that a barrier's members may step.

    /// Applies `edits`, and then moves the world on as fast as the server can, all in one round trip. It pauses a
    /// running clock. It times out only if the world stops moving.
    Stepped step(std::uint64_t ticks = 1, const Batch& edits = {}, const Subscription& events = world_events);

    /// The same in two halves, so that one thread can bring several bots to a barrier.
    [[nodiscard]] std::future<Stepped> step_async(std::uint64_t ticks = 1, const Batch& edits = {},
                                                  const Subscription& events = world_events);
    Stepped finish(std::future<Stepped> step) const;

    /// From now on the world moves when the people of these names have each asked to step, and their edits apply in
    /// this order. If one has not asked `timeout` after the first, the others are refused with its name. No members
    /// takes the barrier away.
    Receipt set_barrier(const std::vector<std::string>& members,
                        std::chrono::duration<double> timeout = std::chrono::seconds(5));

    Receipt pause();
    Receipt resume();
    Receipt set_speed(double speed);  ///< From 0.01 to 1.
    Receipt set_manual_clock(bool manual);

    Receipt start_run();  ///< Makes the present tick `RoomInfo::run_start`.

    // Each of these but `save` begins a new epoch.

    /// Pauses at a tick from `RoomInfo::oldest_tick` on, as its snapshot showed it or after that tick's commands.
    Receipt rewind(std::uint64_t tick, bool keep_commands = false);

    /// Goes back to the scene as it was loaded. Its parts have their old ids again.
    Receipt reset();
    Receipt load(const SceneSource& scene);
    Receipt save(std::string_view name);
    Receipt restore(std::string_view name);

    // Running the room and the server.

    Receipt set_rules(const RuleChanges& changes);

    /// All of them or none. Everyone finds them in `room().values`, until another scene is loaded.
    Receipt set_values(const ValueChanges& changes);

    // If only some rooms refuse one of these, the others keep the change, and the error's message counts them.
    Receipt pause_all_rooms();
    Receipt resume_all_rooms();
    Receipt set_rules_in_all_rooms(const RuleChanges& changes);

    /// Then no other player may touch the body. Without an owner it is everyone's again.
    Receipt give(const BodyRef& body, const std::optional<PersonRef>& owner);

    Receipt kick(const PersonRef& person);                 ///< Keeps them out of this room for five minutes.
    Receipt kick_from_all_rooms(const PersonRef& person);  ///< Until they are readmitted.
    Receipt readmit(const PersonRef& person);

    // These find people in any room.
    Receipt mute(const PersonRef& person, bool muted = true);
    Receipt send_to_room(const std::vector<PersonRef>& people, std::string_view room);  ///< All or none.

    void create_room(std::string_view name, const NewRoom& room = {});
    void close_room(std::string_view name);  ///< Also deletes what is stored of it.
    [[nodiscard]] ServerStatus server_status();

    /// Leaves, as the destructor does. Commands that have no answer yet may or may not apply.
    void close();

private:
    friend class Copies;

    struct Inside;
    std::shared_ptr<Inside> inside_;  ///< Copies only watch it.
};

}  // namespace tautline
