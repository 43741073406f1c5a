#include "common/codec/bit_stream.hpp"

#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace tautline {
namespace {

TEST(BitStream, WritesTheTextbookCodes) {
    BitWriter writer;
    for (const std::uint64_t number : {0, 1, 2, 3}) writer.write_code(number, 0);  // 1 010 011 00100
    writer.write_code(5, 2);                                                       // 01001
    EXPECT_EQ(writer.take(), "\xA6\x44\x80");
}

TEST(BitStream, ReadsBackNumbersOfEverySize) {
    std::mt19937_64 engine(1);
    std::vector<std::pair<std::uint64_t, unsigned>> written;
    BitWriter writer;
    std::size_t bits = 0;
    for (int i = 0; i < 5000; ++i) {
        const std::uint64_t shift = 12 + engine() % 52;
        const auto& [number, order] = written.emplace_back(engine() >> shift, i % 51);
        writer.write_code(number, order);
        bits += code_bits(number, order);
    }
    EXPECT_EQ(writer.bit_count(), bits);
    const std::string bytes = writer.take();
    BitReader reader(bytes);
    for (const auto& [number, order] : written) ASSERT_EQ(reader.read_code(order), number);
}

TEST(BitStream, RefusesACodeThatIsCutShortOrEndless) {
    EXPECT_THROW(BitReader("\x01").read_code(0), ProtocolError);
    const std::string zeros = std::string(20, '\0') + std::string(30, '\xFF');
    EXPECT_THROW(BitReader(zeros).read_code(0), ProtocolError);
}

}  // namespace
}  // namespace tautline
