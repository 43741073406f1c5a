#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tautline/v1/journal.pb.h>

#include "server/store/record_kind.hpp"
#include "server/store/store_error.hpp"

namespace tautline::store {

constexpr const char* folder_file = "rooms.db";

enum class Tidying : std::uint8_t {
    done,
    under_way,
    put_off,  ///< The disk or another program is in the way.
};

/// A data folder, for one thread at a time. Every method throws StoreError, and has then changed nothing.
class Folder {
public:
    /// Opens it for reading, even while a server has it.
    explicit Folder(const std::filesystem::path& path);

    /// Opens or makes it for a server, at a cost that follows the number of rooms and not their size. A room's oldest
    /// records go once it has over `retention` bytes.
    Folder(const std::filesystem::path& path, std::uint64_t retention);

    Folder(Folder&&) noexcept;
    Folder& operator=(Folder&&) = delete;
    ~Folder();

    [[nodiscard]] std::vector<std::string> rooms() const;

    /// All that the room needs to carry on, with its log from the `checkpoints`-th latest routine checkpoint.
    /// This is where damage to its records shows.
    [[nodiscard]] std::vector<v1::Record> load(const std::string& room, int checkpoints) const;

    /// Gives all of the room's log as it is now, until `visit` returns false. A slow `visit` hinders no server.
    void read_log(const std::string& room, const std::function<bool(const v1::Record&)>& visit) const;

    /// In one transaction. Changes that only erase succeed even on a full disk. It leaves deleting to `tidy`.
    void write(std::span<const Change> changes);

    /// Takes a short step in deleting what is erased or beyond the retention, and in shrinking the file. It throws only
    /// for damage, and then passes over that part.
    Tidying tidy();

    /// After this time, it neither tidies nor waits for a lock. Any thread may call it.
    void set_deadline(std::chrono::steady_clock::time_point deadline);

    /// The error for records that are whole but make no sense.
    [[nodiscard]] StoreError damage(const std::string& cause) const;

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::store
