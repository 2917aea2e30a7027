#pragma once

#include <cobble/backend/cuda/mma.hpp>
#include <cobble/gemm/cuda/fragments.hpp>

namespace cobble::detail {

/// A warp's sums of a team's tile of complex doubles, Rows by up to 32, with the interface of ThreadSums. Each product
/// of fragments is four real ones on the tensor cores.
template <int TileRows, int TileCols, int Rows> class ComplexFragmentSums {
  using T = Kokkos::complex<double>;
  using Outgoing = OutgoingFragments<T, TileCols>;
  static constexpr int cols = Outgoing::cols;
  static constexpr int warps_across = TileCols / cols;

public:
  static constexpr int step_depth = 4;
  static constexpr Index outgoing_bytes = TileRows / Rows * warps_across * Outgoing::bytes;

  struct Parts {
    Pack<double, 2> real;
    Pack<double, 2> imag;
  };

  /// Each is of sixteen rows of A, or columns of B.
  struct Factors {
    Parts a[Rows / 16];
    Parts b[cols / 16];
  };

  __device__ explicit ComplexFragmentSums(int rank)
      : top_(rank / 32 / warps_across * Rows), left_(rank / 32 % warps_across * cols), lane_(rank % 32) {}

  /// Both tiles have k down their rows.
  template <class A, class B>
  [[nodiscard]] __device__ __forceinline__ Factors read(const A& a, const B& b, int step) const {
    const auto parts_at = [&](const auto& tile, int first) -> Parts {
      const auto pair_at = [&](int i) {
        return load_pack<2>(reinterpret_cast<const double*>(&tile(step * step_depth + lane_ % 4, i + lane_ / 4)));
      };
      const Pack<double, 2> low = pair_at(first);
      const Pack<double, 2> high = pair_at(first + 8);
      return {{low[0], high[0]}, {low[1], high[1]}};
    };
    Factors factors;
    COBBLE_UNROLL
    for (int i = 0; i < Rows / 16; ++i) factors.a[i] = parts_at(a, top_ + 16 * i);
    COBBLE_UNROLL
    for (int j = 0; j < cols / 16; ++j) factors.b[j] = parts_at(b, left_ + 16 * j);
    return factors;
  }

  __device__ __forceinline__ void add(PlusTimes /*ring*/, const Factors& factors) {
    COBBLE_UNROLL
    for (int n = 0; n < 2 * fragments; ++n) {
      const int fragment = n % fragments;
      const Parts& a = factors.a[fragment / (cols / 8)];
      const Parts& b = factors.b[fragment % (cols / 8) / 2];
      const bool is_first = n < fragments;
      const Pack<double, 2> negated{-b.imag[0], -b.imag[1]};
      mma(Mma::f64, real_ + 4 * fragment, is_first ? a.real : a.imag, is_first ? b.real : negated, fragment % 2);
      mma(Mma::f64, imag_ + 4 * fragment, is_first ? a.real : a.imag, is_first ? b.imag : b.real, fragment % 2);
    }
  }

  /// All threads call it, once none reads `scratch`.
  template <class Params>
  __device__ __forceinline__ void write(const Team<Kokkos::Cuda>& team, std::byte* scratch, const Params& params,
                                        const WorkTile& work) const {
    T sums[4 * fragments];
    COBBLE_UNROLL
    for (int i = 0; i < 4 * fragments; ++i) sums[i] = T(real_[i], imag_[i]);
    write_fragments<Rows, cols>(team, sums, scratch + team.group() * Outgoing::bytes, params.out, work, work.top + top_,
                                work.left + left_);
  }

private:
  static constexpr int fragments = Rows / 16 * (cols / 8);

  int top_;
  int left_;
  int lane_;
  double real_[4 * fragments] = {};
  double imag_[4 * fragments] = {};
};

} // namespace cobble::detail
