#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <tautline/structure.hpp>
#include <tautline/testing/generated/specs.hpp>

namespace tautline::testing {

/// A scene built in code: `Scene().anchor("pivot", {0, 2}).body("bob", {.position = {1, 2}}).string("cord", "pivot",
/// "bob")`. A name may be empty. The server checks the values, as it does a file's.
class Scene {
public:
    Scene& gravity(Vec2 acceleration);
    Scene& tick_rate(double rate);
    Scene& bounds(const Rect& box);

    Scene& body(const std::string& name, const BodySpec& body = {});
    Scene& anchor(const std::string& name, Vec2 position);  ///< A fixed point to tie things to.
    Scene& string(const std::string& name, const std::string& a, const std::string& b, const StringSpec& string = {});
    Scene& rod(const std::string& name, const std::string& a, const std::string& b, const RodSpec& rod = {});
    Scene& spring(const std::string& name, const std::string& a, const std::string& b, const SpringSpec& spring);
    Scene& rope(const std::string& name, const std::string& a, const std::string& b, std::size_t beads);
    Scene& wall(const std::string& name, Vec2 a, Vec2 b, const WallSpec& wall = {});
    Scene& zone(const std::string& name, const Disc& disc);
    Scene& zone(const std::string& name, const Rect& box);
    Scene& label(const std::string& name, const LabelSpec& label);

    /// As a scene file. With parts alone it is also a piece for `Client::add`.
    [[nodiscard]] std::string text() const;

private:
    std::string settings_;
    std::string bodies_;
    std::string strings_;
    std::string ropes_;
    std::string walls_;
    std::string zones_;
    std::string rods_;
    std::string springs_;
    std::string labels_;
};

}  // namespace tautline::testing
