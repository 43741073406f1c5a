#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <png.h>
#include <unistd.h>

#include "client/viewer/color.hpp"
#include "client/viewer/extent.hpp"

namespace tautline::viewer {

/// The pixels of a picture that pass a test.
struct Patch {
    double area = 0;  ///< Pixels.
    Extent extent;
};

/// A screenshot's file, which is deleted with it.
class Picture {
public:
    Picture() = default;
    Picture(const Picture&) = delete;
    Picture& operator=(const Picture&) = delete;
    ~Picture() {
        std::error_code ignored;
        std::filesystem::remove(file_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    /// Reads the file, which must be a PNG.
    [[nodiscard]] Patch find(bool (*matches)(Color)) const {
        png_image image{.version = PNG_IMAGE_VERSION};
        if (png_image_begin_read_from_file(&image, file_.c_str()) == 0) throw std::runtime_error(image.message);
        image.format = PNG_FORMAT_RGBA;
        std::vector<Color> pixels(std::size_t{image.width} * image.height);
        if (png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) == 0) {
            throw std::runtime_error(image.message);
        }
        Patch patch;
        for (std::size_t y = 0; y < image.height; ++y) {
            for (std::size_t x = 0; x < image.width; ++x) {
                if (!matches(pixels[y * image.width + x])) continue;
                patch.area += 1;
                patch.extent.include(Extent::around({x + 0.5, y + 0.5}, 0.5));
            }
        }
        return patch;
    }

private:
    std::filesystem::path file_ = ::testing::TempDir() + "tautline-" + std::to_string(getpid()) + ".png";
};

}  // namespace tautline::viewer
