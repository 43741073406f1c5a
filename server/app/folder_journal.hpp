#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/app/journal.hpp"
#include "server/store/writer.hpp"

namespace tautline::app {

/// The Journal of a data folder.
class FolderJournal final : public Journal {
public:
    /// `folder` is the one at `path`. The rest is as for `store::Writer`.
    FolderJournal(std::filesystem::path path, store::Folder folder, Done report, Done warn);

    [[nodiscard]] std::vector<v1::Record> load(const std::string& room, int checkpoints) const override;
    void append(const std::string& room, std::int64_t term, std::vector<v1::Record>& records, Done done) override;
    void erase(const std::string& room, std::int64_t term, Done done) override;
    [[nodiscard]] std::string trouble() const override { return writer_.trouble(); }

    /// As `store::Writer::stop`.
    void stop() { writer_.stop(); }

private:
    std::filesystem::path path_;
    store::Writer writer_;
};

}  // namespace tautline::app
