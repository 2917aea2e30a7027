#pragma once

// Tiles of rank 1 to 4 in scratch, and the work that a team shares on them.

#include <cobble/team/tile.hpp>
#include <cobble/view/convert.hpp>

#include <utility>

namespace cobble {

namespace detail {

/// A list of extents or strides that device code can index.
template <int... Values> struct Numbers {
  static constexpr int count = sizeof...(Values);
  static constexpr int product = (1 * ... * Values);
  using Axes = std::make_integer_sequence<int, count>;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int at(int position) {
    int found = 0;
    int next = 0;
    ((found = next++ == position ? Values : found), ...);
    return found;
  }
};

/// Row-major, with rows of an odd number of banks.
template <class T, int... Extents, int... Axis>
constexpr auto padded_strides(Numbers<Extents...> /*extents*/, std::integer_sequence<int, Axis...> /*axes*/) {
  constexpr int last = sizeof...(Axis) - 1;
  constexpr auto stride = [](int axis) {
    return (1 * ... * (Axis <= axis ? 1 : Axis == last ? padded_pitch(Extents, 1, sizeof(T)) : Extents));
  };
  return Numbers<stride(Axis)...>{};
}

template <class T, class Extents>
using PaddedStrides = decltype(padded_strides<T>(Extents{}, typename Extents::Axes{}));

/// Calls `f(index)` with an array of the indices of each element, sharing them among the team. Neighbouring threads
/// run along the last axis.
template <class Extents, class Team, class F>
KOKKOS_FORCEINLINE_FUNCTION void share_indices(const Team& team, const F& f) {
  constexpr int size = Extents::product;
  COBBLE_UNROLL_BY(8)
  for (int first = 0; first < size; first += team.size()) {
    if (first + team.size() > size && first + team.rank() >= size) break;
    auto number = static_cast<unsigned>(first + team.rank());
    int index[Extents::count];
    COBBLE_UNROLL
    for (int axis = Extents::count - 1; axis >= 0; --axis) {
      const auto extent = static_cast<unsigned>(Extents::at(axis));
      index[axis] = static_cast<int>(axis > 0 ? number % extent : number);
      number /= extent;
    }
    f(index);
  }
}

template <class F, int Rank, int... Axis>
KOKKOS_FORCEINLINE_FUNCTION decltype(auto) call_with(const F& f, const int (&index)[Rank],
                                                     std::integer_sequence<int, Axis...> /*axes*/) {
  return f(index[Axis]...);
}

/// `f(index[0], index[1], ...)`.
template <class F, int Rank>
KOKKOS_FORCEINLINE_FUNCTION decltype(auto) call_with(const F& f, const int (&index)[Rank]) {
  return call_with(f, index, std::make_integer_sequence<int, Rank>{});
}

template <int Axis, int Extent, int... Extents, int... Each>
constexpr Numbers<(Each == Axis ? Extent : Extents)...> with_extent(Numbers<Extents...> /*extents*/,
                                                                    std::integer_sequence<int, Each...> /*axes*/) {
  return {};
}

/// The list with another value at one position.
template <class Extents, int Axis, int Extent>
using WithExtent = decltype(with_extent<Axis, Extent>(Extents{}, typename Extents::Axes{}));

} // namespace detail

/// A TensorTile or a part of one. Copies share elements.
template <class T, class ExtentList, class StrideList = detail::PaddedStrides<T, ExtentList>> class StridedTile {
public:
  using value_type = T;                       ///< That of an element.
  using Extents = ExtentList;                 ///< Its shape, as a type.
  static constexpr int rank = Extents::count; ///< Its axes.
  /// The scratch that it takes.
  static constexpr Index bytes = scratch_bytes<T>(Index{Extents::at(0)} * StrideList::at(0));
  static_assert(rank >= 1 && rank <= 4 && Extents::product > 0,
                "cobble::TensorTile: it needs one to four positive extents");

  /// The length of an axis.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int extent(int axis) { return Extents::at(axis); }

  /// All threads construct the same tiles in the same order. It does not synchronise.
  template <AnyTeam Team>
  KOKKOS_FUNCTION explicit StridedTile(const Team& team)
      : data_(team.template scratch<T>(Index{Extents::at(0)} * StrideList::at(0))) {}

  /// A tile over `bytes` of scratch that was taken some other way.
  KOKKOS_FUNCTION explicit StridedTile(T* memory) : data_(memory) {}

  /// In a subtile the indices may reach any element of the whole, such as those of a halo.
  template <std::integral... Indices>
    requires(sizeof...(Indices) == rank)
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Indices... indices) const {
    int offset = 0;
    int axis = 0;
    ((offset += static_cast<int>(indices) * StrideList::at(axis++)), ...);
    return data_[offset];
  }

  /// The part with these extents that starts at `corner`.
  template <int... PartExtents, std::integral... Indices>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto subtile(Indices... corner) const {
    static_assert(sizeof...(PartExtents) == rank && sizeof...(Indices) == rank,
                  "cobble::TensorTile::subtile: it needs an extent and a first index for each axis");
    static_assert(holds<PartExtents...>(), "cobble::TensorTile::subtile: the part is larger than the tile");
    return StridedTile<T, detail::Numbers<PartExtents...>, StrideList>(&(*this)(corner...));
  }

  /// The tile less a halo of Radius on every side, which indices from -Radius on still reach.
  template <int Radius> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto interior() const {
    return inset<Radius>(Extents{});
  }

private:
  template <int... PartExtents> KOKKOS_FUNCTION static constexpr bool holds() {
    int axis = 0;
    return ((PartExtents > 0 && PartExtents <= extent(axis++)) && ...);
  }

  template <int Radius, int... Whole>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto inset(detail::Numbers<Whole...> /*extents*/) const {
    return subtile<(Whole - 2 * Radius)...>((0 * Whole + Radius)...);
  }

  T* data_;
};

/// An array of rank 1 to 4 in the team's scratch, padded against bank conflicts.
template <class T, int... Extents> using TensorTile = StridedTile<T, detail::Numbers<Extents...>>;

namespace detail {
template <class T> inline constexpr bool is_tensor_tile = false;
template <class T, class Extents, class Strides>
inline constexpr bool is_tensor_tile<StridedTile<T, Extents, Strides>> = true;
} // namespace detail

/// A TensorTile or a subtile.
template <class T>
concept AnyTensorTile = detail::is_tensor_tile<T>;

/// Calls `f(i, j, ...)` once for each index of the tile, with neighbouring threads along the last axis. All threads
/// call it; it does not synchronise.
template <AnyTeam Team, AnyTensorTile Tile, class F>
KOKKOS_FORCEINLINE_FUNCTION void for_each_element(const Team& team, const Tile& /*tile*/, const F& f) {
  detail::share_indices<typename Tile::Extents>(team,
                                                [&](const int(&index)[Tile::rank]) { detail::call_with(f, index); });
}

/// Sets `out(..., i, ...)` to the sum over k of `matrix(i, k) * in(..., k, ...)`, with i and k along Axis. The indices
/// of `matrix` are constants to the compiler, so it is best a member of the kernel. A thread takes whole lines, and
/// `out` may be `in`. All threads call it; it does not synchronise.
template <int Axis, AnyTeam Team, std::invocable<int, int> Matrix, AnyTensorTile In, AnyTensorTile Out>
KOKKOS_FORCEINLINE_FUNCTION void contract(const Team& team, const Matrix& matrix, const In& in, const Out& out) {
  static_assert(Axis >= 0 && Axis < In::rank, "cobble::contract: the tile has no such axis");
  using Lines = detail::WithExtent<typename In::Extents, Axis, 1>;
  static_assert(std::same_as<Lines, detail::WithExtent<typename Out::Extents, Axis, 1>>,
                "cobble::contract: the tiles must have the same extents along the other axes");
  using Total = detail::Computed<typename Out::value_type>;
  detail::share_indices<Lines>(team, [&](int(&index)[In::rank]) {
    Total line[In::extent(Axis)];
    COBBLE_UNROLL
    for (int k = 0; k < In::extent(Axis); ++k) {
      index[Axis] = k;
      line[k] = detail::convert<Total>(detail::call_with(in, index));
    }
    COBBLE_UNROLL
    for (int i = 0; i < Out::extent(Axis); ++i) {
      Total sum{};
      COBBLE_UNROLL
      for (int k = 0; k < In::extent(Axis); ++k) sum += detail::convert<Total>(matrix(i, k)) * line[k];
      index[Axis] = i;
      detail::call_with(out, index) = detail::convert<typename Out::value_type>(sum);
    }
  });
}

} // namespace cobble
