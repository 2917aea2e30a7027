#pragma once

// The matrix cores of the enabled back end.

#include <cobble/backend/lane_axis.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/backend/cuda/matrix_core.hpp>
#endif
#ifdef KOKKOS_ENABLE_HIP
#include <cobble/backend/hip/matrix_core.hpp>
#endif
