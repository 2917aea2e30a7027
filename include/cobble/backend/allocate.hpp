#pragma once

#include <cobble/backend/traits.hpp>
#include <cobble/base/error.hpp>

#include <exception>
#include <limits>
#include <string>

namespace cobble::detail {

/// An uninitialised array on the instance's device, or an Error that gives its size.
template <class T, class Space, class Exec>
Kokkos::View<T*, Space> allocate(const Exec& exec, const char* label, Index count) {
  if (count < 0 || count > std::numeric_limits<Index>::max() / 2 / bytes_of<T>)
    fail(label, "cannot allocate ", count, " elements of ", sizeof(T), " bytes");
  try {
    return Kokkos::View<T*, Space>(
        Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("cobble::") + label),
        static_cast<std::size_t>(count));
  } catch (const std::exception& cause) {
    Traits<Exec>::Runtime::forget_error();
    fail(label, "cannot allocate ", count * bytes_of<T>, " bytes in ", Space::name(), ": ", cause.what());
  }
}

} // namespace cobble::detail
