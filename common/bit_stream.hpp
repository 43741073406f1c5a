#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "common/protocol_error.hpp"

// Bits, the highest of each byte first, and the exponential Golomb codes of whole numbers.
namespace tautline {

/// The most bits in a number, so that JavaScript's doubles hold it exactly.
constexpr unsigned max_number_bits = 53;

/// 0, -1, 1, -2, 2 and so on become 0, 1, 2, 3, 4.
constexpr std::uint64_t zigzag(std::int64_t value) {
    return (static_cast<std::uint64_t>(value) << 1U) ^ (value < 0 ? ~std::uint64_t{0} : 0);
}

constexpr std::int64_t unzigzag(std::uint64_t number) {
    return static_cast<std::int64_t>((number >> 1U) ^ (0 - (number & 1U)));
}

/// A code is `number` + 2^`order` in binary, after a 0 for each of its digits past the first `order` + 1.
constexpr unsigned code_bits(std::uint64_t number, unsigned order) {
    return 2 * static_cast<unsigned>(std::bit_width(number + (std::uint64_t{1} << order))) - order - 1;
}

class BitWriter {
public:
    /// `count` is at most `max_number_bits`.
    void write(std::uint64_t bits, unsigned count) {
        pending_ = (pending_ << count) | bits;
        for (pending_count_ += count; pending_count_ >= 8; pending_count_ -= 8)
            bytes_.push_back(static_cast<char>(pending_ >> (pending_count_ - 8)));
    }

    void write_code(std::uint64_t number, unsigned order) {
        const std::uint64_t digits = number + (std::uint64_t{1} << order);
        const auto width = static_cast<unsigned>(std::bit_width(digits));
        write(0, width - order - 1);
        write(digits, width);
    }

    [[nodiscard]] std::size_t bit_count() const { return 8 * bytes_.size() + pending_count_; }

    /// Fills the last byte with zeros, and starts afresh.
    [[nodiscard]] std::string take() {
        write(0, (8 - pending_count_) % 8);
        return std::exchange(bytes_, {});
    }

private:
    std::string bytes_;
    std::uint64_t pending_ = 0;
    unsigned pending_count_ = 0;
};

/// Throws ProtocolError at the end of the bytes, or at a code that is too long.
class BitReader {
public:
    explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

    /// `count` is at most `max_number_bits`.
    std::uint64_t read(unsigned count) {
        while (count_ < count) fetch();
        count_ -= count;
        const std::uint64_t bits = buffer_ >> count_;
        buffer_ -= bits << count_;
        return bits;
    }

    std::uint64_t read_code(unsigned order) {
        unsigned width = order + 1;
        for (; buffer_ == 0 && width <= max_number_bits; fetch()) width += std::exchange(count_, 0);
        const auto left = static_cast<unsigned>(std::bit_width(buffer_));
        width += std::exchange(count_, left) - left;
        if (width > max_number_bits) throw ProtocolError("a snapshot holds a number that is too long");
        return read(width) - (std::uint64_t{1} << order);
    }

private:
    void fetch() {
        if (bytes_.empty()) throw ProtocolError("a snapshot's bits end too soon");
        buffer_ = (buffer_ << 8U) | static_cast<unsigned char>(bytes_.front());
        count_ += 8;
        bytes_.remove_prefix(1);
    }

    std::string_view bytes_;
    std::uint64_t buffer_ = 0;  ///< Holds `count_` bits.
    unsigned count_ = 0;
};

}  // namespace tautline
