#include "server/store/packing.hpp"

#include <climits>
#include <memory>
#include <new>

#include <zstd.h>

#include "common/protocol/wire.hpp"

namespace tautline::store {
namespace {

constexpr int fastest_level = 1;
constexpr unsigned long long max_record_bytes = INT_MAX;  // Protobuf's own limit.

}  // namespace

std::string pack(const v1::Record& record) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, fastest_level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::string plain = record.SerializeAsString();
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    const std::size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size());
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // With room for the bound, nothing else can fail.
    packed.resize(size);
    return packed;
}

std::optional<v1::Record> unpack(std::string_view bytes) {
    const unsigned long long size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    if (size > max_record_bytes) return std::nullopt;  // So are zstd's values for errors.
    std::string plain(size, '\0');
    v1::Record record;
    if (ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size()) != size || !parse(plain, record)) {
        return std::nullopt;
    }
    return record;
}

}  // namespace tautline::store
