#pragma once

#include <stdexcept>

namespace tautline::store {

/// A data folder or a database that cannot be used. `what()` is one line with the cause and any remedy.
class StoreError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The disk did not take a write. It may take a smaller one.
class DiskFull : public StoreError {
public:
    using StoreError::StoreError;
};

/// Trying again will not help.
class Damaged : public StoreError {
public:
    using StoreError::StoreError;
};

}  // namespace tautline::store
