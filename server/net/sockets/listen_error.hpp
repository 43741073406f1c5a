#pragma once

#include <stdexcept>

namespace tautline::net {

/// The server cannot have the address or port that it was given. `what()` has the cause and any remedy.
class ListenError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace tautline::net
