#pragma once

#include <cstddef>
#include <new>
#include <utility>

namespace cobble::detail {

/// A static that is never destroyed. Kokkos may end in an exit handler, and calls may come as late as that.
template <class T> class Immortal {
public:
  template <class... Arguments>
  explicit Immortal(Arguments&&... arguments) : value_(new(storage_) T(std::forward<Arguments>(arguments)...)) {}
  Immortal(const Immortal&) = delete;
  Immortal& operator=(const Immortal&) = delete;
  ~Immortal() = default;

  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

private:
  alignas(T) std::byte storage_[sizeof(T)];
  T* value_;
};

} // namespace cobble::detail
