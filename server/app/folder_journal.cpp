#include "server/app/folder_journal.hpp"

#include <utility>

namespace tautline::app {

FolderJournal::FolderJournal(std::filesystem::path path, store::Folder folder, Done report, Done warn)
    : path_(std::move(path)), writer_(std::move(folder), std::move(report), std::move(warn)) {}

std::vector<v1::Record> FolderJournal::load(const std::string& room, int checkpoints) const {
    return store::Folder(path_).load(room, checkpoints);  // A reader for each, so that rooms load side by side.
}

void FolderJournal::append(const std::string& room, std::int64_t /*term*/, std::vector<v1::Record>& records,
                           Done done) {
    store::give_records(room, records,
                        [&](store::Change&& change) { writer_.submit(std::move(change), std::move(done)); });
}

void FolderJournal::erase(const std::string& room, std::int64_t /*term*/, Done done) {
    writer_.submit({.room = room, .erases = true}, std::move(done));
}

}  // namespace tautline::app
