#pragma once

#include <cobble/backend/host/traits.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/backend/cuda/traits.hpp>
#endif
#ifdef KOKKOS_ENABLE_HIP
#include <cobble/backend/hip/traits.hpp>
#endif
#ifdef KOKKOS_ENABLE_SYCL
#include <cobble/backend/sycl/traits.hpp>
#endif

namespace cobble {

/// A space whose teams have many threads.
template <class Exec>
concept GpuSpace = ExecutionSpace<Exec> && Traits<Exec>::is_gpu;

/// A space whose teams have one thread.
template <class Exec>
concept CpuSpace = ExecutionSpace<Exec> && !Traits<Exec>::is_gpu;

/// The threads in a team that asks for Wanted: a host team has one.
template <ExecutionSpace Exec, int Wanted> inline constexpr int team_threads = GpuSpace<Exec> ? Wanted : 1;

} // namespace cobble
