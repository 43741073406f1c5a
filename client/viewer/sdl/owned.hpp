#pragma once

#include <memory>

namespace tautline::viewer {

template <auto Destroy>
struct DestroyWith {
    void operator()(auto* handle) const { Destroy(handle); }
};

/// A C library's object, with the function that frees it.
template <class T, auto Destroy>
using Owned = std::unique_ptr<T, DestroyWith<Destroy>>;

}  // namespace tautline::viewer
