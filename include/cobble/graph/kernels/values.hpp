#pragma once

// Counts on the vertices or the entries of a graph, as kernels read and write them.

#include <cobble/graph/kernels/tasks.hpp>

namespace cobble::graph::detail {

/// A multiple of an array of either width.
struct Values {
  KOKKOS_FORCEINLINE_FUNCTION Tally operator[](Index i) const {
    return narrow != nullptr ? Tally{narrow[i] * times, high_product(narrow[i], times)}
           : times == 1      ? wide[i]
                             : wide[i] * Tally{times};
  }

  const std::uint64_t* narrow = nullptr;
  const Tally* wide = nullptr;
  std::uint64_t times = 1;
};

/// Arithmetic in 64 bits, which notes in a tally when that is too few.
struct NarrowArithmetic {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t times(std::uint64_t a, std::uint64_t b) const {
    noted.overflowed |= high_product(a, b) != 0 ? 1U : 0U;
    return a * b;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t plus(std::uint64_t a, std::uint64_t b) const {
    noted.overflowed |= a + b < a ? 1U : 0U;
    return a + b;
  }

  /// For a sum in device memory. Returns what it held.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t add_atomically(std::uint64_t* sum, std::uint64_t amount) const { // NOLINT
    const std::uint64_t before = Kokkos::atomic_fetch_add(sum, amount);
    noted.overflowed |= before + amount < before ? 1U : 0U;
    return before;
  }

  Tally& noted;
};

/// Sums an array of either width over the processes. False if a narrow one cannot hold that.
template <class Exec, class T> bool add_up_exactly(const Mining& call, const Exec& exec, T* values, Index count) {
  if (!call.processes.add_up) return true;
  // In halves of words, so that no carry is lost.
  constexpr bool is_wide = std::same_as<T, Tally>;
  constexpr std::size_t parts = is_wide ? 5 : 2;
  std::vector<T> own(static_cast<std::size_t>(count));
  copy_and_wait(exec, values, own.data(), count);
  std::vector<std::uint64_t> halves;
  halves.reserve(parts * own.size());
  for (const T& value : own) {
    const Tally all{value};
    const std::uint64_t split[] = {all.low % (1ULL << 32), all.low >> 32, all.high % (1ULL << 32), all.high >> 32,
                                   all.overflowed};
    halves.insert(halves.end(), split, split + parts);
  }
  call.processes.add_up(halves);
  bool fits = true;
  for (std::size_t i = 0; i < own.size(); ++i) {
    Tally sum{0, 0, is_wide && halves[parts * i + parts - 1] != 0 ? 1U : 0U};
    for (std::size_t half = std::min<std::size_t>(parts, 4); half-- > 0;)
      sum = (sum * Tally{1ULL << 32}) += {halves[parts * i + half]};
    if constexpr (is_wide) {
      own[i] = sum;
    } else {
      own[i] = sum.low;
      fits = fits && sum.high == 0;
    }
  }
  copy_and_wait(exec, own.data(), values, count);
  return fits;
}

} // namespace cobble::graph::detail
