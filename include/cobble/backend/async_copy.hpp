#pragma once

// The asynchronous copies of the enabled back end.

#include <cobble/backend/async_copy_traits.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/backend/cuda/async_copy.hpp>
#endif
