#pragma once

#include <cobble/backend/cuda/memory.hpp>
#include <cobble/stencil/filter/tiled.hpp>

namespace cobble::detail {

/// Moves a filter's cells by cp.async, so that a whole tile is in flight with no registers to hold it.
struct AsyncCopies {
  static constexpr const char* kernel = "cobble::filter::cuda";

  template <int Count, int Pitch, class T, class SourceOf>
  KOKKOS_FORCEINLINE_FUNCTION static auto start([[maybe_unused]] T* target, [[maybe_unused]] int count,
                                                [[maybe_unused]] const T& fill, [[maybe_unused]] SourceOf source_of) {
#ifdef __CUDA_ARCH__
    COBBLE_UNROLL
    for (int i = 0; i < Count; ++i) {
      const auto [source, present] = source_of(i);
      if (i < count && present) copy_async<sizeof(T)>(target + i * Pitch, source);
      if (i < count && !present) target[i * Pitch] = fill;
    }
#endif
    return [] {};
  }

  KOKKOS_FORCEINLINE_FUNCTION static void finish() {
#ifdef __CUDA_ARCH__
    commit_copies();
    wait_for_copies<0>();
#endif
  }
};

template <class T, class Out>
void filter_tuned(const Call& call, const Kokkos::Cuda& exec, const FilterParams<T, T, Out>& params) {
  if (sizeof(T) == 4 && params.weights.field.size() <= 9)
    return filter_by_tiles<PlainCopies>(call, exec, params, "for so few taps, plain loads are the faster");
  filter_by_tiles<AsyncCopies>(call, exec, params, "the cells need no conversion, so they are copied asynchronously");
}

} // namespace cobble::detail
