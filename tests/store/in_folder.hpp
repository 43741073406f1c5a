#pragma once

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

#include <SQLiteCpp/SQLiteCpp.h>
#include <gtest/gtest.h>

namespace tautline::testing {

/// A test with an empty folder of its own.
class InFolder : public ::testing::Test {
protected:
    InFolder() {
        std::string pattern = ::testing::TempDir() + "tautline-store-XXXXXX";
        if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a folder like " + pattern);
        folder = pattern;
    }

    void TearDown() override {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    [[nodiscard]] SQLite::Database open(const char* name) const {
        return {(folder / name).string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE};
    }

    std::filesystem::path folder;
};

}  // namespace tautline::testing
