#include "server/app/folder_journal.hpp"

#include <new>
#include <utility>

namespace tautline::app {

FolderJournal::FolderJournal(std::filesystem::path path, store::Folder folder, Done report, Done warn)
    : path_(std::move(path)), writer_(std::move(folder), std::move(report), std::move(warn)) {}

std::vector<v1::Record> FolderJournal::load(const std::string& room, int checkpoints) const {
    return store::Folder(path_).load(room, checkpoints);  // A reader for each, so that rooms load side by side.
}

void FolderJournal::append(const std::string& room, std::vector<v1::Record>& records, Done done) {
    store::Change change{room};
    change.records.swap(records);
    try {
        writer_.submit(std::move(change), std::move(done));
    } catch (const std::bad_alloc&) {
        change.records.swap(records);  // NOLINT(bugprone-use-after-move): it moves only once it cannot fail.
        throw;
    }
}

void FolderJournal::erase(const std::string& room, Done done) {
    writer_.submit({.room = room, .erases = true}, std::move(done));
}

}  // namespace tautline::app
