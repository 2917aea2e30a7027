#pragma once

// Kokkos's finalize hooks, made safe for a library of headers that cannot choose when it is first called.

#include <cobble/base/immortal.hpp>
#include <cobble/view/compat.hpp>

#include <dlfcn.h>
#include <unwind.h>

#include <cstdint>
#include <mutex>
#include <string_view>

namespace cobble::detail {

/// Keeps the shared library that holds `address` in memory even if its user closes it.
inline void keep_loaded(const void* address) {
  if (Dl_info library{}; dladdr(address, &library) != 0)
    if (void* const handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)) dlclose(handle);
}

/// Kokkos has no flag for the time in which its hooks run, so this looks for it among the callers.
inline bool is_called_from_finalize() {
  const auto visit = [](_Unwind_Context* frame, void* found) {
    const std::uintptr_t function = _Unwind_GetRegionStart(frame);
    // A shared Kokkos is known by its file: a program may see only stubs of its functions, and 3.x leaves finalize by a
    // jump.
    Dl_info place{};
    const bool is_known =
        dladdr(reinterpret_cast<const void*>(function), &place) != 0; // NOLINT(performance-no-int-to-ptr)
    if (function == reinterpret_cast<std::uintptr_t>(&Kokkos::finalize) ||
        (is_known && std::string_view(place.dli_fname).find("kokkoscore.") != std::string_view::npos))
      *static_cast<bool*>(found) = true;
    return _URC_NO_REASON;
  };
  bool found = false;
  _Unwind_Backtrace(visit, &found);
  return found;
}

/// Has Kokkos call `hook` when it ends. Inside another hook it returns false instead: Kokkos would drop the new one,
/// and run that other twice.
[[gnu::cold]] inline bool at_finalize(void (*hook)()) {
  if (is_called_from_finalize()) return false;
  keep_loaded(reinterpret_cast<const void*>(hook));
  static const Immortal<std::mutex> mutex; // Kokkos does not lock its hooks.
  const std::scoped_lock lock(*mutex);
  Kokkos::push_finalize_hook(hook);
  return true;
}

} // namespace cobble::detail
