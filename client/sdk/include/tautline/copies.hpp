#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tautline/client.hpp>

namespace tautline {

/// What the numbers in a copy's rows stand for. "bob.force.x" is one column, "bob.force" two, and "position" two for
/// each free body.
struct CopyColumns {
    std::vector<std::string> inputs{};                         ///< What a step sets.
    std::vector<std::string> outputs{"position", "velocity"};  ///< What it gives back.
    std::vector<std::string> starts{};                         ///< What a reset sets, such as "bob.mass".
};

/// Copies of a room's world on the server, stepped together in one round trip. Each has the bits that it would have
/// alone. Numbers come and go in rows, one copy's after another's.
///
/// Use them from one thread at a time. Calls throw as the Client's do, and one that is refused changes no copy.
class Copies {
public:
    /// Of the world as it is now. The client must be a host.
    Copies(Client& client, std::size_t count, const CopyColumns& columns = {});
    Copies(Copies&&) noexcept = default;
    Copies& operator=(Copies&&) = delete;
    Copies(const Copies&) = delete;
    Copies& operator=(const Copies&) = delete;
    ~Copies();

    [[nodiscard]] std::size_t size() const { return count_; }

    /// With one name for each number of a row.
    [[nodiscard]] const CopyColumns& columns() const { return columns_; }

    /// Where in a row of outputs a name such as "bob.position.x" is. Throws std::out_of_range if it is not there.
    [[nodiscard]] std::size_t output(std::string_view name) const;

    // Each of these returns every copy's outputs, which are valid until the next call.

    /// `inputs` has a row for each copy, or none.
    std::span<const double> step(std::uint64_t ticks = 1, std::span<const double> inputs = {}) {
        return step(ticks, inputs, {}, {});
    }

    /// Takes those copies back to how they were made. `starts` has a row for each of them, or none.
    std::span<const double> reset(std::span<const std::uint32_t> which, std::span<const double> starts = {}) {
        return step(0, {}, which, starts);
    }

    std::span<const double> reset_all(std::span<const double> starts = {});

    /// Resets some, and steps the others.
    std::span<const double> step(std::uint64_t ticks, std::span<const double> inputs,
                                 std::span<const std::uint32_t> reset, std::span<const double> starts);

    // These two pause the room and replace its world.

    /// Makes the room follow a copy, so that people can watch it there, or stops that.
    void watch(std::optional<std::size_t> copy);

    /// Puts a copy in the room once, and returns its whole state.
    [[nodiscard]] Snapshot show(std::size_t copy);

private:
    [[nodiscard]] std::shared_ptr<Client::Inside> client() const;
    Snapshot ask_to_show(std::optional<std::size_t> copy, bool follow);

    std::weak_ptr<Client::Inside> client_;
    std::uint64_t id_;
    std::size_t count_;
    CopyColumns columns_;
    std::vector<double> outputs_;
};

}  // namespace tautline
