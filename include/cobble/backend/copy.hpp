#pragma once

// Small copies between the host and an instance's device.

#include <cobble/backend/capture.hpp>

namespace cobble::detail {

/// Copies either way, once the instance's work is done.
template <class Exec, class T> void copy_and_wait(const Exec& exec, const T* from, T* to, Index count) {
  refuse_capture(exec, "copy");
  if (count > 0) Traits<Exec>::Runtime::copy(exec, from, to, static_cast<std::size_t>(count) * sizeof(T));
  fence(exec, "cobble::copy_and_wait");
}

template <class Exec, class T> T value_at(const Exec& exec, const T* element) {
  T value{};
  copy_and_wait(exec, element, &value, 1);
  return value;
}

} // namespace cobble::detail
