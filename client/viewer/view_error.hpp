#pragma once

#include <stdexcept>

namespace tautline::viewer {

/// There is no display to open the window on, or a screenshot cannot be saved.
class ViewError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace tautline::viewer
