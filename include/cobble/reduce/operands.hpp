#pragma once

// What a reduction reads: the elements of one view, paired with those of another or with their positions.

#include <cobble/backend/pack.hpp>
#include <cobble/model/tuning/streaming.hpp>
#include <cobble/team/host_runs.hpp>

#include <cstdint>

namespace cobble::detail {

template <class T> struct Elements {
  using value_type = T;
  static constexpr Index bytes = bytes_of<T>;
  template <class Exec> static constexpr int width = pack_width<Exec, T>;

  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](Index offset) const { return data[offset]; }

  template <int N, class Loads> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pack<T, N> pack(Index offset) const {
    return Loads::template load<N>(data + offset);
  }

  /// How many elements from `offset` on come before the start of a pack.
  template <int N> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int before_pack(Index offset) const {
    return static_cast<int>(-reinterpret_cast<std::uintptr_t>(data + offset) / sizeof(T) % N);
  }

  template <int N> [[nodiscard]] KOKKOS_FUNCTION bool packs_from(Index offset) const {
    return starts_pack<N>(data + offset);
  }

  const T* data;
};

/// An operand whose every element is its own offset. It costs nothing when it is not used.
struct Positions {
  using value_type = Index;
  static constexpr Index bytes = 0;
  template <class Exec> static constexpr int width = Traits<Exec>::widest_load;

  KOKKOS_FORCEINLINE_FUNCTION Index operator[](Index offset) const { return offset; }

  template <int N, class Loads> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pack<Index, N> pack(Index offset) const {
    Pack<Index, N> positions;
    COBBLE_UNROLL
    for (int i = 0; i < N; ++i) positions[i] = offset + i;
    return positions;
  }

  template <int N> [[nodiscard]] KOKKOS_FUNCTION bool packs_from(Index /*offset*/) const { return true; }
};

template <class X, class Y = Positions> struct Operands {
  using First = typename X::value_type;
  using Second = typename Y::value_type;
  static constexpr Index bytes = X::bytes + Y::bytes;
  static constexpr bool is_one_view = Y::bytes == 0;
  template <class Exec> static constexpr int width = smaller(X::template width<Exec>, Y::template width<Exec>);

  /// Packs that a thread keeps in flight: 64 bytes saturate an H200, and 32 elements bound the registers.
  template <int Width> static constexpr int batch = loads_in_flight(Width * bytes, Width, 64, 32);

  /// Whether both operands reach the start of a pack at the same element.
  template <int N> [[nodiscard]] bool align_together() const {
    const int head = x.template before_pack<N>(0);
    return x.template packs_from<N>(head) && y.template packs_from<N>(head);
  }

  X x;
  Y y;
};

/// Packs that one thread loaded together, in rising order. Those from `present` on repeat the last.
template <class Source, int Count, int Width> struct Batch {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has(int pack, int /*element*/) const { return pack < present; }

  Pack<typename Source::First, Width> x[Count];
  Pack<typename Source::Second, Width> y[Count];
  int present;
};

/// Packs in any order, of which only some elements are the view's.
template <class Source, int Count, int Width> struct MaskedBatch {
  static_assert(Count * Width <= 32);

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has(int pack, int element) const {
    return (mask & 1U << (pack * Width + element)) != 0;
  }

  /// The same packs, where all their elements are the view's. A constant mask spares a collector its tests.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MaskedBatch whole() const {
    MaskedBatch all = *this;
    all.mask = ~0U;
    return all;
  }

  Pack<typename Source::First, Width> x[Count];
  Pack<typename Source::Second, Width> y[Count];
  std::uint32_t mask;
};

} // namespace cobble::detail
