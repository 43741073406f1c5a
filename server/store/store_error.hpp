#pragma once

#include <stdexcept>

namespace tautline::store {

/// A data folder that cannot be used. `what()` is one line with the cause and any remedy.
class StoreError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace tautline::store
