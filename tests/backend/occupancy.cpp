#include "support/spaces.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/model/device/presets.hpp>

#include <cuda_occupancy.h>

namespace {

/// Keeps about Count values in registers.
template <int Count> __global__ void hold_registers(float* values) {
  float held[Count];
  for (int i = 0; i < Count; ++i) held[i] = values[i];
  for (int round = 0; round < values[Count]; ++round)
    for (int i = 0; i < Count; ++i) held[i] = held[i] * held[(i + 1) % Count] + 1;
  for (int i = 0; i < Count; ++i) values[i] = held[i];
}

constexpr int scratch_sizes[] = {0,     1,     6000,  6273,  8192,   20000,  32768,
                                 45000, 57000, 65536, 77000, 115712, 115713, 200000};

} // namespace

TEST_CASE("occupancy agrees with CUDA's own, on this device", "[backend]") {
  const cobble::model::Device device = cobble::Traits<Kokkos::Cuda>::device(Kokkos::Cuda());
  for (const auto kernel : {hold_registers<1>, hold_registers<28>, hold_registers<44>, hold_registers<70>,
                            hold_registers<110>, hold_registers<150>, hold_registers<220>}) {
    cudaFuncAttributes compiled{};
    REQUIRE(cudaFuncGetAttributes(&compiled, kernel) == cudaSuccess);
    REQUIRE(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(device.scratch_per_team)) == cudaSuccess);
    for (int threads = 1; threads <= 1024; threads += 31)
      for (const int scratch : scratch_sizes) {
        int teams = -1;
        REQUIRE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&teams, kernel, threads,
                                                              static_cast<std::size_t>(scratch)) == cudaSuccess);
        INFO(threads << " threads, " << compiled.numRegs << " registers, " << scratch << " bytes");
        REQUIRE(cobble::model::occupancy(device, {threads, compiled.numRegs, scratch}).teams == teams);
      }
  }
}

TEST_CASE("the presets' occupancy agrees with CUDA's calculator", "[backend]") {
  for (const auto& [key, version] : std::vector{std::pair{"t4", 75}, {"a100", 80}, {"h100", 90}}) {
    const cobble::model::Device& device = cobble::model::preset(key);
    cudaOccDeviceProp limits;
    limits.computeMajor = version / 10;
    limits.computeMinor = version % 10;
    limits.maxThreadsPerBlock = 1024;
    limits.maxThreadsPerMultiprocessor = device.threads_per_unit;
    limits.regsPerBlock = limits.regsPerMultiprocessor = 65536;
    limits.warpSize = 32;
    limits.numSms = device.units;
    limits.sharedMemPerBlock = 48 << 10;
    limits.sharedMemPerMultiprocessor = static_cast<std::size_t>(device.scratch_per_unit);
    limits.sharedMemPerBlockOptin = static_cast<std::size_t>(device.scratch_per_team);
    limits.reservedSharedMemPerBlock = static_cast<std::size_t>(device.scratch_reserved);
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = limits.sharedMemPerBlockOptin;
    const cudaOccDeviceState state;
    for (kernel.numRegs = 17; kernel.numRegs < 256; kernel.numRegs += 17)
      for (int threads = 1; threads <= 1024; threads += 93)
        for (const int scratch : scratch_sizes) {
          cudaOccResult result{};
          REQUIRE(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &limits, &kernel, &state, threads,
                                                          static_cast<std::size_t>(scratch)) == CUDA_OCC_SUCCESS);
          INFO(key << ": " << threads << " threads, " << kernel.numRegs << " registers, " << scratch << " bytes");
          REQUIRE(cobble::model::occupancy(device, {threads, kernel.numRegs, scratch}).teams ==
                  result.activeBlocksPerMultiprocessor);
        }
  }
}
#endif
