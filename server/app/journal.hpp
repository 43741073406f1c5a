#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <tautline/v1/journal.pb.h>

namespace tautline::app {

/// Where a server's rooms are stored. Any thread may call any method.
class Journal {
public:
    Journal() = default;
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    virtual ~Journal() = default;

    /// Takes the trouble, or nothing if all is well. It is called once, on another thread, and in the order of asking.
    using Done = std::function<void(const std::string& trouble)>;

    /// All that the room needs to carry on, with its log from the `checkpoints`-th latest routine checkpoint. It waits
    /// for the store, and throws std::runtime_error.
    [[nodiscard]] virtual std::vector<v1::Record> load(const std::string& room, int checkpoints) const = 0;

    // These never wait. What cannot be stored at once is kept, and tried again. `term` is that of the room's lease, and
    // 0 on a lone server. If the lease is lost, `done` is dropped.
    virtual void append(const std::string& room, std::int64_t term, std::vector<v1::Record>& records,
                        Done done) = 0;  ///< Takes them, unless it throws.
    virtual void erase(const std::string& room, std::int64_t term, Done done) = 0;

    /// Whether `done` waits until the change is stored, however long that takes, and so never hears of trouble.
    [[nodiscard]] virtual bool outwaits_trouble() const { return false; }

    /// Whether another server may have the room by now, so that only a write can tell if it may answer.
    [[nodiscard]] virtual bool is_in_doubt(std::int64_t /*term*/) const { return false; }

    /// Empty unless changes cannot be stored just now, and so should not be made.
    [[nodiscard]] virtual std::string trouble() const = 0;
};

}  // namespace tautline::app
