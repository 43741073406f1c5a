#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

#include "server/physics/island/links/contacts.hpp"
#include "server/physics/island/links/strings.hpp"
#include "server/physics/island/links/walls.hpp"
#include "server/physics/island/rest_speed.hpp"

namespace tautline::physics {

constexpr SectionLaws section_laws{Strings::law, Contacts::law, Walls::law};

/// The row of a link that has one.
inline RowRef row_of(const Link& link, Rows& rows) {
    assert(link.has_row() && "only a link with a row is asked for it");
    return rows.sections()[link.section][link.row];
}

/// An island's links, and what can be asked of one whatever its kind.
class Links {
    /// The one place where a link's kind chooses its class.
    template <class Kinds, class Visit>
    [[gnu::always_inline]] static auto dispatch(Kinds& kinds, LinkKind kind, Visit& visit) {
        switch (kind) {
            [[likely]] case LinkKind::contact:
                return visit(std::get<Contacts>(kinds));
            case LinkKind::wall:
                return visit(std::get<Walls>(kinds));
            case LinkKind::string:
                return visit(std::get<Strings>(kinds));
        }
        __builtin_unreachable();
    }

public:
    /// Makes room for `count` links, which have yet to be joined. Joining one threads it into its movers' lists.
    void reset(const Frame& frame, std::span<Mover> movers, std::size_t count) {
        movers_ = movers.data();
        max_links_ = frame.limits.contacts + frame.layout.ties.size();
        expect(count);
        links_.resize(count);
        overlapping_.clear();
        std::apply([&](auto&... kind) { (kind.start(frame, movers_), ...); }, kinds_);
    }

    /// Makes room for one more, and returns its index.
    std::uint32_t add() {
        require_room(links_.size(), max_links_);
        spend(40);
        expect(links_.size() + 1);
        links_.resize(links_.size() + 1);
        return size() - 1;
    }

    Link& operator[](std::uint32_t index) { return links_[index]; }
    const Link& operator[](std::uint32_t index) const { return links_[index]; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(links_.size()); }
    [[nodiscard]] std::span<const Link> all() const { return links_; }

    /// Returns `visit(kind)`, where `kind` is the object that serves links like this one.
    template <class Visit>
    [[gnu::always_inline]] auto visit(const Link& link, Visit visit) const {
        return dispatch(kinds_, link.kind, visit);
    }
    template <class Visit>
    [[gnu::always_inline]] auto visit(const Link& link, Visit visit) {
        return dispatch(kinds_, link.kind, visit);
    }

    [[nodiscard]] const Walls& walls() const { return std::get<Walls>(kinds_); }
    [[nodiscard]] const Strings& strings() const { return std::get<Strings>(kinds_); }
    [[nodiscard]] Strings& strings() { return std::get<Strings>(kinds_); }

    void join_discs(std::uint32_t index, std::uint32_t mover, std::uint32_t other) {
        // The contact belongs to b, the smaller disc; see Loads. Which that is, is a coin toss, so there is no branch.
        const Mover& one = movers_[mover];
        const Mover& two = movers_[other];
        const auto swapped =
            static_cast<std::uint32_t>(two.radius < one.radius) |
            (static_cast<std::uint32_t>(two.radius <= one.radius) & static_cast<std::uint32_t>(two.body < one.body));
        const std::uint32_t a = other ^ ((mover ^ other) & -swapped);
        join(index, a, mover ^ other ^ a, movers_[a].body, LinkKind::contact);
    }

    void join_to_thing(std::uint32_t index, std::uint32_t mover, std::uint32_t thing) {
        const bool is_wall = (thing & wall_bit) != 0;
        join(index, 0, mover, thing, is_wall ? LinkKind::wall : LinkKind::contact);
        if (is_wall && movers_[mover].walls < Mover::many_walls) ++movers_[mover].walls;
    }

    void join_by_string(std::uint32_t index, const Tie& tie) {
        const auto [a, b] = strings().load(index, tie);
        join(index, a, b, index, LinkKind::string);
    }

    /// Calls `visit(index)` for each link of a mover. Links may be added meanwhile, and are not visited.
    template <class Visit>
    void for_each_of(std::uint32_t mover, Visit visit) const {
        for (std::uint32_t link = movers_[mover].first_link; link != no_link; link = links_[link].next_of(mover))
            visit(link);
    }

    /// As in RowLaw.
    [[nodiscard]] bool touches(const Link& link) const {
        return visit(link, [](const auto& kind) { return kind.law.touches; });
    }
    [[nodiscard]] bool joins_free_discs(const Link& link) const { return touches(link) && link.a != 0; }

    [[nodiscard]] LinkShape shape(const Link& link) const {
        return visit(link, [&](const auto& kind) { return kind.shape(link); });
    }
    [[nodiscard]] Material material(const Link& link) const {
        return visit(link, [&](const auto& kind) { return kind.material(link); });
    }
    [[nodiscard]] Gap gap_of(const Link& link, Vec2 line) const {
        return visit(link, [&](const auto& kind) { return kind.gap(link, line); });
    }

    /// The line that a link measures, as it moves from `time` on.
    [[nodiscard]] Parabola line_of(const Link& link, double time) const {
        return line_between(movers_[link.a].path_from(time), movers_[link.b].path_from(time), shape(link).offset);
    }

    /// The same line, when both ends' clocks are known to be at that time.
    [[nodiscard]] Parabola settled_line_of(const Link& link) const {
        return line_between(movers_[link.a].path, movers_[link.b].path, shape(link).offset);
    }

    /// When a link's line will close it. A result past `horizon` means not until then.
    [[nodiscard]] double time_to_close(const Link& link, const Parabola& line, double horizon) const {
        return visit(link, [&](const auto& kind) {
            return kind.time_to_close(link, line, touch(link, kind.shape(link).size), horizon);
        });
    }

    /// m/s: a bounce slower than this would be over within about a sub-step, so the link rests instead.
    /// There is no absolute threshold: with nothing pressing it shut, the slowest ball still bounces.
    [[nodiscard]] double rest_speed(const Link& link, double restitution, Vec2 normal, const Parabola& line,
                                    double substep) const {
        const double pressing = visit(link, [&](const auto& kind) { return kind.pressing(link, normal, line); });
        return rest::speed(pressing, substep, restitution) + speed_noise(link);
    }

    /// m/s: a relative speed below this is only rounding.
    [[nodiscard]] double speed_noise(const Link& link) const {
        return rest::noise_between(movers_[link.a].path.velocity, movers_[link.b].path.velocity);
    }

    /// Notes a link without a row if it is past its slop. `line` is the one that it measures.
    void check_overlap(std::uint32_t index, Vec2 line) {
        const Link& link = links_[index];
        assert(touches(link) && "only links that touch go without rows");
        visit(link, [&](const auto& kind) {
            if (kind.shape(link).overlaps(kind.separation(link, line), kind.law.slop)) overlapping_.push_back(index);
        });
    }

    [[nodiscard]] std::span<const std::uint32_t> overlapping() const { return overlapping_; }

private:
    /// Growing needs the old room and the new at once, so a list that may need the whole limit takes it in one go.
    void expect(std::size_t count) {
        if (count > links_.capacity() && 3 * count > max_links_) links_.reserve(std::max(count, max_links_ + 1));
    }

    void join(std::uint32_t index, std::uint32_t a, std::uint32_t b, std::uint32_t source, LinkKind kind) {
        assert(a != b && "a link joins two different movers");
        Link& link = links_[index];
        link.a = a;
        link.b = b;
        link.next[0] = std::exchange(movers_[a].first_link, index);
        link.next[1] = std::exchange(movers_[b].first_link, index);
        link.source = source;
        link.stamp = 0;
        link.impacts = 0;
        link.section = Link::no_section;
        link.kind = kind;
    }

    /// m: a gap below this is no gap, only rounding.
    [[nodiscard]] double touch(const Link& link, double size) const {
        return rest::touch_between(movers_[link.a].path.position, movers_[link.b].path.position, size);
    }

    Scratch<Link> links_;
    std::size_t max_links_ = 0;
    Mover* movers_ = nullptr;
    std::tuple<Contacts, Walls, Strings> kinds_{Contacts{}, Walls{links_}, Strings{}};
    Scratch<std::uint32_t> overlapping_;
};

}  // namespace tautline::physics
