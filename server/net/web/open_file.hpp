#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace tautline::net {

/// Owns a file descriptor, or holds -1.
class OpenFile {
public:
    explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
    OpenFile(OpenFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    OpenFile& operator=(OpenFile&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~OpenFile() {
        if (is_open()) ::close(descriptor_);
    }

    [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

/// Some bytes of a file. They are read as they are sent, so that its size costs no memory and holds up no client.
struct FileSpan {
    static constexpr std::uint64_t piece_bytes = 64 * 1024;

    std::shared_ptr<const OpenFile> file;
    std::uint64_t from = 0;
    std::uint64_t size = 0;

    /// Empty if the file has shrunk or cannot be read.
    [[nodiscard]] std::string take_piece() {
        std::string piece(std::min(size, piece_bytes), '\0');
        const ssize_t count = ::pread(file->descriptor(), piece.data(), piece.size(), static_cast<off_t>(from));
        piece.resize(count > 0 ? static_cast<std::size_t>(count) : 0);
        from += piece.size();
        size -= piece.size();
        return piece;
    }
};

}  // namespace tautline::net
