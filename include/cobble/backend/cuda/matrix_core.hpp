#pragma once

// The tensor cores as MatrixCore traits: mma.sync from sm_80 on, and wgmma in code for sm_90a.

#include <cobble/backend/cuda/architecture.hpp>
#include <cobble/backend/cuda/tma.hpp>
#include <cobble/backend/cuda/wgmma.hpp>
#include <cobble/backend/lane_axis.hpp>

namespace cobble::detail {

/// For halves or bytes, of which a step takes 32 bytes along k.
template <class T> struct NarrowMma {
  using Sum = std::conditional_t<sizeof(T) == 1, int, float>;
  using Rows = LaneAxis<0b11100, 2, 1>;
  using Cols = LaneAxis<0b00011, 4, 2>;
  using Depth = LaneAxis<0b00011, 8 / sizeof(T), 4 / sizeof(T)>;
  using ColsOfB = Rows;
  using Fragment = Pack<T, 16 / sizeof(T)>;
  using Words = Pack<std::uint32_t, 4>;
  static constexpr Mma kind = mma_kind<T>;

  KOKKOS_FORCEINLINE_FUNCTION static void multiply_add([[maybe_unused]] const Words& a, [[maybe_unused]] const Words& b,
                                                       [[maybe_unused]] Sum* sums) {
    KOKKOS_IF_ON_DEVICE((mma(kind, sums, a, b, 0); mma(kind, sums + 4, a, b, 1);))
  }

  KOKKOS_FORCEINLINE_FUNCTION static void multiply_add(const Fragment& a, const Fragment& b, Sum* sums) {
    multiply_add(with_bits_of<Words>(a), with_bits_of<Words>(b), sums);
  }
};

template <HalfPrecision T> struct HalfMma : NarrowMma<T> {
  using typename NarrowMma<T>::Sum;
  using typename NarrowMma<T>::Fragment;
  using typename NarrowMma<T>::Words;
  using NarrowMma<T>::kind;

  /// Reads a fragment of A, or if OfB of B, by ldmatrix. `address(outer, k)` must start a line of 8 elements, which
  /// runs along k unless Across.
  template <bool OfB, bool Across, class Address>
  KOKKOS_FORCEINLINE_FUNCTION static Fragment load_lines([[maybe_unused]] int lane, [[maybe_unused]] Address address) {
    Words words{};
    // Eight lanes give the lines of each quarter, in the order that mma wants them.
    KOKKOS_IF_ON_DEVICE(
        (const int outer = (OfB ? lane >> 1 : lane) & 8; const int k = (OfB ? lane : lane >> 1) & 8;
         words = load_blocks<Across>(address(outer | (Across ? 0 : lane & 7), k | (Across ? lane & 7 : 0)));))
    return with_bits_of<Fragment>(words);
  }

  /// Four lane groups together multiply 64 whole rows, reading factors in lines of 128 bytes from scratch.
  struct Warpgroup {
    static constexpr int groups = 4;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    static constexpr bool is_compiled = true;
#else
    static constexpr bool is_compiled = false;
#endif
    template <int Width> static constexpr bool takes = Width % 64 == 0 && Width <= 256;

    /// Makes ordinary writes to the factors visible, whichever thread made them before a barrier.
    KOKKOS_FORCEINLINE_FUNCTION static void fence() { KOKKOS_IF_ON_DEVICE((fence_async_proxy();)) }
    KOKKOS_FORCEINLINE_FUNCTION static void begin() { KOKKOS_IF_ON_DEVICE((begin_wgmmas();)) }

    KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t operand([[maybe_unused]] const T* first,
                                                             [[maybe_unused]] int block_bytes) {
      std::uint64_t described = 0;
      KOKKOS_IF_ON_DEVICE((described = describe_factors(first, block_bytes);))
      return described;
    }
    KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t moved(std::uint64_t operand, int bytes) {
      return operand >> 32 << 32 | (static_cast<std::uint32_t>(operand) + static_cast<std::uint32_t>(bytes / 16));
    }

    /// Comes before `begin`, for the fragments of A that are in registers.
    template <int Count> KOKKOS_FORCEINLINE_FUNCTION static void prepare([[maybe_unused]] Words (&fragments)[Count]) {
      KOKKOS_IF_ON_DEVICE((renew_factors(fragments);))
    }

    /// `a` is an operand, or a fragment's words.
    template <int Width, bool AcrossA, bool AcrossB, class A>
    KOKKOS_FORCEINLINE_FUNCTION static void start([[maybe_unused]] const A& a, [[maybe_unused]] std::uint64_t b,
                                                  [[maybe_unused]] Sum* sums) {
      KOKKOS_IF_ON_DEVICE((wgmma<Width, AcrossA, AcrossB>(kind, *reinterpret_cast<Sum(*)[Width / 2]>(sums), a, b, 1);))
    }

    template <int Count> KOKKOS_FORCEINLINE_FUNCTION static void finish([[maybe_unused]] Sum* sums) {
      KOKKOS_IF_ON_DEVICE((commit_wgmmas(); wait_for_wgmmas<0>(*reinterpret_cast<Sum(*)[Count]>(sums));))
    }
  };

  template <class Tag> static const char* name(const Kokkos::Cuda& exec, bool suits_warpgroups) {
    const CudaArchitecture compiled = compiled_architecture<Tag>(exec);
    return compiled.version < 80 ? "FMA" : suits_warpgroups && compiled.has_wgmma ? "wgmma" : "mma.sync";
  }
};

/// With two Steps, k is numbered so that a lane's factors lie as its sums do.
template <int Steps> struct DoubleMma {
  using Sum = double;
  using Rows = LaneAxis<0b11100, 2, 1>;
  using Cols = LaneAxis<0b00011, 2>;
  using Depth = LaneAxis<0b00011, Steps>;
  using ColsOfB = LaneAxis<0b11100, 1>;
  using FromRegisters = DoubleMma<2>;

  KOKKOS_FORCEINLINE_FUNCTION static void multiply_add([[maybe_unused]] const Pack<double, 2 * Steps>& a,
                                                       [[maybe_unused]] const Pack<double, Steps>& b,
                                                       [[maybe_unused]] Sum* sums) {
    KOKKOS_IF_ON_DEVICE((for (int k = 0; k < Steps; ++k) mma(Mma::f64, sums, {a[k], a[Steps + k]}, {b[k]}, 0);))
  }

  template <class Tag> static const char* name(const Kokkos::Cuda& exec, bool /*suits_warpgroups*/) {
    return compiled_architecture<Tag>(exec).version < 80 ? "FMA" : "mma.sync";
  }
};

template <class Factor>
inline constexpr bool may_have_matrix_core<Kokkos::Cuda, Factor> =
    HalfPrecision<Factor> || std::same_as<Factor, double>;

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
template <HalfPrecision T> struct MatrixCore<Kokkos::Cuda, T> : HalfMma<T> {};
template <> struct MatrixCore<Kokkos::Cuda, double> : DoubleMma<1> {};
#endif

} // namespace cobble::detail
