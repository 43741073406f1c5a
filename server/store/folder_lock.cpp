#include "server/store/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include <tautline/printable.hpp>

#include "server/store/store_error.hpp"

namespace tautline::store {

FolderLock::FolderLock(const std::filesystem::path& folder) {
    const auto failure = [&folder](const std::string& cause) {
        return StoreError("cannot use the data folder " + printable(folder.string()) + ": " + cause);
    };
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw failure(error.message());
    file_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file_ < 0) throw failure(std::generic_category().message(errno));
    if (flock(file_, LOCK_EX | LOCK_NB) == 0) return;
    const int cause = errno;
    close(file_);
    throw failure(cause == EWOULDBLOCK ? "another server is using it; stop that one, or choose another with --data"
                                       : std::generic_category().message(cause));
}

FolderLock::~FolderLock() { close(file_); }

}  // namespace tautline::store
