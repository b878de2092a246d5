#pragma once

#include <memory>

namespace cadastre {

template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};

// Owns a C library's handle: Owned<sqlite3, sqlite3_close>.
template <typename Handle, auto kRelease>
using Owned = std::unique_ptr<Handle, Releaser<kRelease>>;

}  // namespace cadastre
