#pragma once

// A CUDA device's peak rates, from its top clocks. They are 0 where the driver or this file does not know them.

#include <cobble/model/device/roofs.hpp>

#include <cuda_runtime.h>

namespace cobble::detail {

inline double cuda_attribute(cudaDeviceAttr attribute, int device) {
  int value = 0;
  if (cudaDeviceGetAttribute(&value, attribute, device) != cudaSuccess) cudaGetLastError();
  return value;
}

/// Memory moves data on both edges of its clock, which is given in kHz.
inline double cuda_bandwidth(int device) {
  return 2e3 * cuda_attribute(cudaDevAttrMemoryClockRate, device) *
         cuda_attribute(cudaDevAttrGlobalMemoryBusWidth, device) / 8;
}

inline model::Roofs cuda_roofs(int device, const cudaDeviceProp& limits) {
  const int version = 10 * limits.major + limits.minor;
  model::Roofs of_one_unit = version == 75   ? per_cycle::sm_75
                             : version == 80 ? per_cycle::sm_80
                             : version == 90 ? per_cycle::sm_90
                                             : model::Roofs{};
  // Other architectures' tensor cores differ from one product to the next.
  if (double& floats = of_one_unit[model::Arithmetic::f32]; floats == 0) {
    floats = version < 80 ? 128 : 256;
    if (const double slower = cuda_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device); slower > 0)
      of_one_unit[model::Arithmetic::f64] = floats / slower;
  }
  return roofs_at(of_one_unit, limits.multiProcessorCount, 1e3 * cuda_attribute(cudaDevAttrClockRate, device));
}

} // namespace cobble::detail
