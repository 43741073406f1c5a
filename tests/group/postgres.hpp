#pragma once

#include <array>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

namespace tautline::testing {

/// A PostgreSQL server with an empty database, for as long as this exists.
class Postgres {
public:
    // NOLINTNEXTLINE(bugprone-command-processor): the build gives the whole command.
    Postgres() : program_(popen(TAUTLINE_POSTGRES, "re"), pclose) {
        std::array<char, 512> line{};
        if (!program_ || std::fgets(line.data(), line.size(), program_.get()) == nullptr)
            throw std::runtime_error("PostgreSQL did not start");
        url = line.data();
        url.pop_back();
    }

    std::string url;

private:
    std::unique_ptr<FILE, int (*)(FILE*)> program_;
};

}  // namespace tautline::testing
