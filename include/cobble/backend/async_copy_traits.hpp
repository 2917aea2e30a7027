#pragma once

// Copies from device memory to scratch that need no registers, where the back end has them.

#include <cobble/backend/traits.hpp>

namespace cobble::detail {

/// Copies that each thread starts for itself, and then waits for in groups.
template <class Exec> struct AsyncCopy {
  static constexpr bool exists = false;
};

template <class Exec, class T>
concept CopiesAsynchronously = AsyncCopy<Exec>::exists && AsyncCopy<Exec>::template takes<T>;

/// Copies of whole tiles of T that one thread starts, described by a `Map` that the host makes.
template <class Exec, class T> struct BulkCopy {
  static constexpr bool exists = false;
};

} // namespace cobble::detail
