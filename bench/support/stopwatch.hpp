#pragma once

#include "support/harness.hpp"

namespace bench {

/// The seconds that `run` takes: between device events on CUDA, and by the wall clock elsewhere.
template <class Run> double seconds_of(const Run& run) {
#ifdef KOKKOS_ENABLE_CUDA
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start, Exec().cuda_stream());
  run();
  cudaEventRecord(stop, Exec().cuda_stream());
  cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return milliseconds / 1e3;
#else
  Exec().fence();
  const Kokkos::Timer timer;
  run();
  Exec().fence();
  return timer.seconds();
#endif
}

/// Kokkos does not say when a launch is refused, as one with too many registers for its tile is.
inline bool was_launch_refused() {
#ifdef KOKKOS_ENABLE_CUDA
  return cudaGetLastError() != cudaSuccess;
#else
  return false;
#endif
}

} // namespace bench
