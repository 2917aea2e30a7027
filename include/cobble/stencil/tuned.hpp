#pragma once

// The family's tuned kernels, on a back end that has them.

#include <Kokkos_Macros.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/stencil/cuda/deep_streaming.hpp>
#include <cobble/stencil/cuda/filter.hpp>
#endif
