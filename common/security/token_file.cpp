#include "common/security/token_file.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "common/protocol/limits.hpp"

namespace tautline {
namespace {

/// It depends on no variable, since a service and a shell of one user seldom have the same.
std::filesystem::path folder() { return "/tmp/tautline-" + std::to_string(geteuid()); }

std::filesystem::path path_for(std::uint16_t port) { return folder() / (std::to_string(port) + ".token"); }

/// Another user could have made the folder first.
bool folder_is_private() {
    struct stat status{};
    return lstat(folder().c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/// Other names are not looked up, since the answer could change before the client dials.
bool is_this_machine(const std::string& host) {
    std::array<char, 256> own_name{};
    if (host == "localhost" || (gethostname(own_name.data(), own_name.size() - 1) == 0 && host == own_name.data())) {
        return true;
    }
    const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return false;
    const int probe = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool bound = probe >= 0 && bind(probe, found->ai_addr, found->ai_addrlen) == 0;
    if (probe >= 0) close(probe);
    freeaddrinfo(found);
    return bound;
}

}  // namespace

TokenFile::TokenFile(std::uint16_t port, const std::string& token) : path_(path_for(port)) {
    const auto fail = [this](const std::string& cause) {
        if (file_ >= 0) close(file_);
        throw std::runtime_error("cannot leave the host token in " + path_.string() + ": " + cause);
    };
    const auto fail_with_errno = [&fail] { fail(std::generic_category().message(errno)); };
    if (mkdir(folder().c_str(), S_IRWXU) != 0 && errno != EEXIST) fail_with_errno();
    if (!folder_is_private()) fail("the folder is not this user's alone");
    file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    if (file_ < 0) fail_with_errno();
    struct flock lock{.l_type = F_WRLCK};
    if (fcntl(file_, F_OFD_SETLK, &lock) != 0) fail("another server with that port number has it");
    flock(file_, LOCK_SH | LOCK_NB);  // The kind of lock that keeps systemd from clearing an old file out of /tmp.
    if (ftruncate(file_, 0) != 0 || ::write(file_, token.data(), token.size()) != std::ssize(token)) fail_with_errno();
}

TokenFile::~TokenFile() {
    unlink(path_.c_str());
    close(file_);
}

std::string find_host_token(const std::string& host, std::uint16_t port) {
    if (!folder_is_private() || !is_this_machine(host)) return {};
    const int file = open(path_for(port).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0) return {};
    struct flock lock{.l_type = F_RDLCK};
    const bool is_live = fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    std::array<char, limits::max_password_bytes> token{};
    const ssize_t size = is_live ? ::read(file, token.data(), token.size()) : 0;
    close(file);
    return {token.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

}  // namespace tautline
