#pragma once

// On CUDA a filter's cells move by cp.async, so that a whole tile is in flight with no registers to hold it.

#include <cobble/stencil/filter/tiled.hpp>

namespace cobble::detail {

template <bool HasFactors, class T, class Out>
Declined filter_tuned(const Call& call, const Kokkos::Cuda& exec, const FilterParams<T, T, Out>& params) {
  if (sizeof(T) == 4 && params.weights.size() <= 9) return "for so few taps, plain loads are the faster";
  filter_by_tiles<Copies::automatic, HasFactors>(call, exec, params, "cobble::filter::cuda",
                                                 "the cells need no conversion, so they are copied asynchronously");
  return nullptr;
}

} // namespace cobble::detail
