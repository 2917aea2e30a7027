#pragma once

// Stand-ins for AMD's matrix instructions, under the layouts that the HIP back end uses. They follow the tables of the
// CDNA2 and RDNA3 instruction set manuals, and know nothing of those layouts. Integers of 16 bits stand for halves.

#include "fibers/space.hpp"

#include <cobble/backend/hip/layouts.hpp>

#include <array>
#include <cstring>

namespace test::fibers {

/// The `value` of each lane of the wave.
template <class T> std::array<T, 64> of_all_lanes(const T& value) {
  std::array<T, 64> all;
  for (std::size_t byte = 0; byte < sizeof(T); byte += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, reinterpret_cast<const char*>(&value) + byte, 4);
    const Exchange& words = wait(Stop::shuffle, word);
    for (std::size_t lane = 0; lane < 64; ++lane)
      std::memcpy(reinterpret_cast<char*>(&all[lane]) + byte, &words.words[lane], 4);
  }
  return all;
}

struct MfmaStandIn {
  /// 16 x 16 x 4: A(i, k) is in lane 16 k + i, and B(k, j) in lane 16 k + j. D(i, j) is element i % 4 of lane
  /// 16 (i / 4) + j for floats, and element i / 4 of lane 16 (i % 4) + j for doubles.
  template <std::floating_point T> static cobble::Pack<T, 4> run(T a, T b, cobble::Pack<T, 4> sums) {
    const auto lane = static_cast<std::size_t>(own_lane());
    const auto all = of_all_lanes(std::array{a, b});
    for (std::size_t e = 0; e < 4; ++e) {
      const std::size_t i = sizeof(T) == 8 ? 4 * e + lane / 16 : 4 * (lane / 16) + e;
      for (std::size_t k = 0; k < 4; ++k) sums.element[e] += all[16 * k + i][0] * all[16 * k + lane % 16][1];
    }
    return sums;
  }

  /// 16 x 16 x 16: A(i, k) is element k % 4 of lane 16 (k / 4) + i, and B likewise. D is as for floats.
  template <class T, class Sum>
  static cobble::Pack<Sum, 4> run(const cobble::Pack<T, 4>& a, const cobble::Pack<T, 4>& b, cobble::Pack<Sum, 4> sums) {
    const auto lane = static_cast<std::size_t>(own_lane());
    const auto all = of_all_lanes(std::array{a, b});
    for (std::size_t e = 0; e < 4; ++e)
      for (std::size_t k = 0; k < 16; ++k)
        sums.element[e] +=
            all[16 * (k / 4) + 4 * (lane / 16) + e][0].element[k % 4] * all[16 * (k / 4) + lane % 16][1].element[k % 4];
    return sums;
  }
};

/// 16 x 16 x 16: A(i, k) is element k of lanes i and 16 + i, and B likewise. D(i, j) is element i / 2 of lane
/// 16 (i % 2) + j. Each half of the wave reads its own copy of the factors.
struct WmmaStandIn {
  template <class T, class Sum>
  static cobble::Pack<Sum, 8> run(const cobble::Pack<T, 16>& a, const cobble::Pack<T, 16>& b,
                                  cobble::Pack<Sum, 8> sums) {
    const auto half = static_cast<std::size_t>(own_lane() / 16);
    const auto all = of_all_lanes(a);
    for (std::size_t e = 0; e < 8; ++e)
      for (int k = 0; k < 16; ++k) sums.element[e] += all[16 * half + 2 * e + half][k] * b[k];
    return sums;
  }
};

} // namespace test::fibers

namespace cobble::detail {

template <std::floating_point T> struct MatrixCore<test::Fibers<64>, T> : Mfma<T, T, test::fibers::MfmaStandIn> {};
template <> struct MatrixCore<test::Fibers<64>, std::int16_t> : Mfma<std::int16_t, int, test::fibers::MfmaStandIn> {};
template <> struct MatrixCore<test::Fibers<32>, std::int16_t> : Wmma<std::int16_t, int, test::fibers::WmmaStandIn> {};

} // namespace cobble::detail
