#pragma once

#include <endian.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "common/protocol/protocol_error.hpp"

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

    /// `count` is from 1 to `max_number_bits`.
    std::uint64_t read(unsigned count) {
        if (count_ < count) refill(count);
        const std::uint64_t bits = buffer_ >> (64 - count);
        buffer_ <<= count;
        count_ -= count;
        return bits;
    }

    /// The next bits that have been taken in, with zeros past the end.
    [[nodiscard]] std::uint64_t peek(unsigned count) const { return buffer_ >> (64 - count); }

    /// Takes in at least 56 bits if there are that many. It spares the next reads a branch that is hard to predict.
    void top_up() { refill(0); }

    std::uint64_t read_code(unsigned order) {
        // The leading zeros add nothing to the number, so a code that is all here is read in one go.
        const unsigned bits = 2 * static_cast<unsigned>(std::countl_zero(buffer_)) + order + 1;
        const std::uint64_t digits = bits <= count_ && bits <= max_number_bits ? read(bits) : read_long_code(order);
        return digits - (std::uint64_t{1} << order);
    }

private:
    [[noreturn, gnu::noinline]] static void fail(const char* cause) { throw ProtocolError(cause); }

    /// Takes as many whole bytes as fit, and throws if that gives fewer bits than are `needed`.
    void refill(unsigned needed) {
        const std::size_t taken = std::min<std::size_t>((63 - count_) / 8, bytes_.size());
        std::uint64_t word = 0;
        if (bytes_.size() >= sizeof word) {
            std::memcpy(&word, bytes_.data(), sizeof word);
            word = be64toh(word);
        } else {
            for (std::size_t i = 0; i < bytes_.size(); ++i)
                word |= std::uint64_t{static_cast<unsigned char>(bytes_[i])} << (56 - 8 * i);
        }
        buffer_ |= word >> count_;
        count_ += 8 * static_cast<unsigned>(taken);
        bytes_.remove_prefix(taken);
        if (count_ < needed) fail("a snapshot's bits end too soon");
    }

    std::uint64_t read_long_code(unsigned order) {
        refill(0);
        const auto zeros = static_cast<unsigned>(std::countl_zero(buffer_));
        if (zeros + order + 1 > max_number_bits) fail("a snapshot holds a number that is too long");
        if (zeros > 0) read(zeros);
        return read(zeros + order + 1);
    }

    std::string_view bytes_;
    std::uint64_t buffer_ = 0;  ///< The next `count_` bits from the highest down, and then zeros or the bits after.
    unsigned count_ = 0;
};

}  // namespace tautline
