#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

// How a server hands its host token to the same user's `tautline` on the same machine.
namespace tautline {

/// Keeps the token in a file that only this user can read, for as long as it exists.
class TokenFile {
public:
    /// Throws std::runtime_error.
    TokenFile(std::uint16_t port, const std::string& token);
    TokenFile(const TokenFile&) = delete;
    TokenFile& operator=(const TokenFile&) = delete;
    ~TokenFile();

private:
    std::filesystem::path path_;
    int file_ = -1;  ///< Locked, which tells it from one that a killed server left behind.
};

/// The token of this user's running server on that port. Empty if there is none, or if `host` is not this machine.
[[nodiscard]] std::string find_host_token(const std::string& host, std::uint16_t port);

}  // namespace tautline
