#pragma once

#include <stdexcept>

namespace tautline::scene {

/// A scene that cannot be used. `what()` is one line, safe to print, with the source, the place and the cause:
///
///     swing.json: line 7: strings[0].b: no body is named "bbo"; did you mean "bob"?
class SceneError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace tautline::scene
