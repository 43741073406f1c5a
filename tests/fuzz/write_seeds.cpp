#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/fuzz/targets.hpp"

namespace {

void write_corpus(const std::filesystem::path& folder, const std::vector<std::string>& seeds) {
    std::filesystem::create_directories(folder);
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        const std::filesystem::path path = folder / ("seed-" + std::to_string(i));
        std::ofstream file(path, std::ios::binary);
        if (!(file << seeds[i]).flush()) throw std::runtime_error("cannot write " + path.string());
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::invalid_argument("name the folder for the corpora");
    const std::filesystem::path folder = argv[1];
    const tautline::fuzz::Seeds seeds = tautline::fuzz::make_seeds();
    write_corpus(folder / "server", seeds.server);
    write_corpus(folder / "client", seeds.client);
    write_corpus(folder / "scene", seeds.scene);
    write_corpus(folder / "web", seeds.web);
    return 0;
} catch (const std::exception& error) {
    std::cerr << "fuzz-seeds: " << error.what() << '\n';
    return 2;
}
