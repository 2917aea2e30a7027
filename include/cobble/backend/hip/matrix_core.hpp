#pragma once

// The matrix instructions of the AMD architecture that Kokkos was built for.

#include <cobble/backend/hip/layouts.hpp>

namespace cobble::detail {

template <class T, int N> using AmdVector = T __attribute__((ext_vector_type(N)));

template <class As, class T, int N> KOKKOS_FORCEINLINE_FUNCTION AmdVector<As, N> amd_vector(const Pack<T, N>& pack) {
  return with_bits_of<AmdVector<As, N>>(pack);
}

#if defined(KOKKOS_ARCH_AMD_GFX90A) || defined(KOKKOS_ARCH_AMD_GFX940) || defined(KOKKOS_ARCH_AMD_GFX942) ||           \
    defined(KOKKOS_ARCH_AMD_GFX942_APU) || defined(KOKKOS_ARCH_AMD_GFX950)

struct MfmaInstruction {
  template <class Factors, class Sum>
  KOKKOS_FORCEINLINE_FUNCTION static Pack<Sum, 4> run([[maybe_unused]] const Factors& a,
                                                      [[maybe_unused]] const Factors& b, const Pack<Sum, 4>& sums) {
    auto c = amd_vector<Sum>(sums);
#ifdef __HIP_DEVICE_COMPILE__
    if constexpr (std::same_as<Factors, double>) {
      c = __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, c, 0, 0, 0);
    } else if constexpr (std::same_as<Factors, float>) {
      c = __builtin_amdgcn_mfma_f32_16x16x4f32(a, b, c, 0, 0, 0);
    } else if constexpr (std::same_as<Factors, Pack<Half, 4>>) {
      c = __builtin_amdgcn_mfma_f32_16x16x16f16(amd_vector<_Float16>(a), amd_vector<_Float16>(b), c, 0, 0, 0);
    } else {
      c = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(amd_vector<short>(a), amd_vector<short>(b), c, 0, 0, 0);
    }
#endif
    return with_bits_of<Pack<Sum, 4>>(c);
  }
};

template <class T>
  requires HalfPrecision<T> || std::same_as<T, float> || std::same_as<T, double>
struct MatrixCore<Kokkos::HIP, T> : Mfma<T, Computed<T>, MfmaInstruction> {};

#elif defined(KOKKOS_ARCH_AMD_GFX1100) || defined(KOKKOS_ARCH_AMD_GFX1103)

struct WmmaInstruction {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Pack<float, 8>
  run([[maybe_unused]] const Pack<T, 16>& a, [[maybe_unused]] const Pack<T, 16>& b, const Pack<float, 8>& sums) {
    auto c = amd_vector<float>(sums);
#ifdef __HIP_DEVICE_COMPILE__
    if constexpr (std::same_as<T, Half>) {
      c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(amd_vector<_Float16>(a), amd_vector<_Float16>(b), c);
    } else {
      c = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(amd_vector<short>(a), amd_vector<short>(b), c);
    }
#endif
    return with_bits_of<Pack<float, 8>>(c);
  }
};

template <HalfPrecision T> struct MatrixCore<Kokkos::HIP, T> : Wmma<T, float, WmmaInstruction> {};

#endif

} // namespace cobble::detail
