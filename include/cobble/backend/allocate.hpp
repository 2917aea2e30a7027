#pragma once

#include <cobble/backend/capture.hpp>

#include <exception>
#include <limits>
#include <string>

namespace cobble::detail {

template <class Space, class Exec> Space memory_space_for([[maybe_unused]] const Exec& exec) {
  using Runtime = typename Traits<Exec>::Runtime;
  if constexpr (requires { Runtime::template memory_space<Space>(exec); }) {
    return Runtime::template memory_space<Space>(exec);
  } else {
    return Space();
  }
}

/// An uninitialised array on the instance's device, or an Error that gives the call and the size.
template <class T, class Space, class Exec>
Kokkos::View<T*, Space> allocate(const Exec& exec, const char* label, Index count) {
  const char* const call = CallScope::name_or(label);
  if (count < 0 || count > std::numeric_limits<Index>::max() / 2 / bytes_of<T>)
    fail(call, "cannot allocate ", count, " elements of ", sizeof(T), " bytes");
  refuse_capture(exec, call);
  try {
    return Kokkos::View<T*, Space>(Kokkos::view_alloc(exec, memory_space_for<Space>(exec), Kokkos::WithoutInitializing,
                                                      std::string("cobble::") + label),
                                   static_cast<std::size_t>(count));
  } catch (const std::exception& cause) {
    Traits<Exec>::Runtime::forget_error();
    fail(call, "cannot allocate ", count * bytes_of<T>, " bytes in ", Space::name(), ": ", cause.what());
  }
}

} // namespace cobble::detail
