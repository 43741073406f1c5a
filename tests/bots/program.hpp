#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <string>
#include <system_error>
#include <vector>

namespace tautline::testing {

/// One of the build's programs, which is killed if it outlasts this.
class Program {
public:
    explicit Program(std::vector<std::string> words, const std::string& host_token = "") {
        words.front().insert(0, TAUTLINE_PROGRAMS);
        std::vector<char*> arguments(words.size() + 1);
        for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
        std::string token = "TAUTLINE_HOST_TOKEN=" + host_token;
        const std::array<char*, 2> environment{token.data()};

        std::array<int, 2> ends{};
        if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category());
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        const int error = posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        output_ = ends[0];
        if (error != 0) throw std::system_error(error, std::generic_category(), words.front());
    }

    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    ~Program() {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
        close(output_);
    }

    /// All that it prints before it exits.
    [[nodiscard]] std::string output() const {
        std::string text;
        std::array<char, 4096> piece{};
        for (ssize_t size = 0; (size = read(output_, piece.data(), piece.size())) > 0;) {
            text.append(piece.data(), static_cast<std::size_t>(size));
        }
        return text;
    }

private:
    pid_t id_ = 0;
    int output_ = -1;
};

}  // namespace tautline::testing
