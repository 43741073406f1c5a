#pragma once

#include <filesystem>

namespace tautline::store {

/// Makes the folder if need be, and keeps other servers out of it. The system lets go however the process ends.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);  ///< Throws StoreError.
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    int file_ = -1;
};

}  // namespace tautline::store
