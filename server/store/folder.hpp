#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tautline/v1/journal.pb.h>

#include "server/store/store_error.hpp"

namespace tautline::store {

/// What is to be stored of one room.
struct Change {
    std::string room;
    std::vector<v1::Record> records;
    bool erases = false;  ///< All that it had.
};

/// A data folder, for one thread at a time. Every method throws StoreError, and has then changed nothing.
class Folder {
public:
    /// Opens it for reading, even while a server has it.
    explicit Folder(const std::filesystem::path& path);

    /// Opens or makes it for a server, and checks it. A room's oldest records go once it has over `retention` bytes.
    Folder(const std::filesystem::path& path, std::uint64_t retention);

    Folder(Folder&&) noexcept;
    Folder& operator=(Folder&&) = delete;
    ~Folder();

    [[nodiscard]] std::vector<std::string> rooms() const;

    /// All that the room needs to carry on, with its log from the `checkpoints`-th latest routine checkpoint.
    [[nodiscard]] std::vector<v1::Record> load(const std::string& room, int checkpoints) const;

    /// Gives all of the room's log that is kept, until `visit` returns false.
    void read_log(const std::string& room, const std::function<bool(const v1::Record&)>& visit) const;

    /// In one transaction.
    void write(std::span<const Change> changes);

    /// The error for records that are whole but make no sense.
    [[nodiscard]] StoreError damage(const std::string& cause) const;

private:
    class Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::store
