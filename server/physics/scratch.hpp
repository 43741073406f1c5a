#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <vector>

namespace tautline::physics {

/// A vector that the step fills again and again. It starts with some room and grows with some to spare, so that a
/// steady step allocates nothing; a plain one starts with none, and `resize` and `assign` may grow it to an exact fit.
template <class Item>
class Scratch : public std::vector<Item> {
public:
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may be a pointer.
    Scratch() : Scratch(std::clamp<std::size_t>(first_bytes / sizeof(Item), 8, 256)) {}
    explicit Scratch(std::size_t first_room) { this->reserve(first_room); }

    void expect(std::size_t count) {
        if (count <= this->capacity()) return;
        const std::size_t spare = std::max(count / 64, std::min(count, first_bytes / sizeof(Item)));
        this->reserve(std::max(count + spare, this->capacity() + this->capacity() / 8));
    }

    /// As `push_back`, for a list that is too large to double.
    void add(const Item& item) {
        expect(this->size() + 1);
        this->push_back(item);
    }

    void resize(std::size_t count) {
        expect(count);
        std::vector<Item>::resize(count);
    }

    void assign(std::size_t count, const Item& item) {
        expect(count);
        std::vector<Item>::assign(count, item);
    }

    template <std::forward_iterator Iterator>
    void assign(Iterator first, Iterator last) {
        expect(static_cast<std::size_t>(std::distance(first, last)));
        std::vector<Item>::assign(first, last);
    }

private:
    static constexpr std::size_t first_bytes = 32'768;
};

/// One that many worlds never use, and that therefore starts with no room.
template <class Item>
struct RareScratch : Scratch<Item> {
    RareScratch() : Scratch<Item>(0) {}
};

/// A list of things that own memory. Those that it drops when it shrinks keep theirs, for when it grows again.
template <class Item>
class ScratchList {
public:
    void resize(std::size_t count) {
        if (items_.size() < count) items_.resize(count);
        count_ = count;
    }

    Item& operator[](std::size_t index) { return items_[index]; }
    const Item& operator[](std::size_t index) const { return items_[index]; }
    [[nodiscard]] std::span<Item> all() { return std::span(items_).first(count_); }
    [[nodiscard]] std::span<const Item> all() const { return std::span(items_).first(count_); }
    [[nodiscard]] std::span<const Item> with_dropped() const { return items_; }

private:
    std::vector<Item> items_;
    std::size_t count_ = 0;
};

}  // namespace tautline::physics
