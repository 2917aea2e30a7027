#pragma once

// Every difference between Kokkos 3.4, 4 and 5 that Cobble meets.

#include <Kokkos_Core.hpp>

#include <type_traits>

#if KOKKOS_VERSION < 30400
#error "Cobble needs Kokkos 3.4 or later"
#endif

#if KOKKOS_VERSION >= 40000
#define COBBLE_ON_HOST(code) KOKKOS_IF_ON_HOST(code)
#else
#define COBBLE_WITHOUT_PARENTHESES(...) __VA_ARGS__
#define COBBLE_ON_HOST(code) {COBBLE_WITHOUT_PARENTHESES code}
#endif

#ifdef KOKKOS_DEDUCTION_GUIDE
#define COBBLE_DEDUCTION_GUIDE KOKKOS_DEDUCTION_GUIDE
#else
#define COBBLE_DEDUCTION_GUIDE
#endif

namespace cobble::detail {

inline constexpr bool kokkos_supports_gpus = KOKKOS_VERSION >= 40700;

using Half = Kokkos::Experimental::half_t;
#if KOKKOS_VERSION >= 30600
using BrainHalf = Kokkos::Experimental::bhalf_t;
#else
using BrainHalf = float;
#endif

template <class V> constexpr int view_rank() {
#if KOKKOS_VERSION >= 40100
  return static_cast<int>(V::rank());
#else
  return static_cast<int>(V::Rank);
#endif
}

/// The elements of `view` under another layout, sharing its ownership and label.
template <class Result, class V> KOKKOS_FUNCTION Result relaid(const V& view, const Kokkos::LayoutStride& layout) {
#if KOKKOS_VERSION >= 40700 && !defined(KOKKOS_ENABLE_IMPL_VIEW_LEGACY)
  return Result(Result(view).data_handle(), layout);
#else
  return Result(view.impl_track(), Result(view.data(), layout).impl_map());
#endif
}

/// Kokkos 4 names each fence for its tools.
template <class Exec> void fence(const Exec& exec, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION >= 40000
  exec.fence(label);
#else
  exec.fence();
#endif
}

} // namespace cobble::detail
