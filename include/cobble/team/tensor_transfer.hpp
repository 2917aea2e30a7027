#pragma once

// Coalesced moves between a view of any rank and a tensor tile, under any boundary mode.

#include <cobble/backend/pack.hpp>
#include <cobble/team/tensor_tile.hpp>
#include <cobble/team/transfer.hpp>
#include <cobble/view/field.hpp>

namespace cobble {

namespace detail {

template <int... Extents, int... Axis>
constexpr auto reversed(Numbers<Extents...> /*extents*/, std::integer_sequence<int, Axis...> /*axes*/) {
  return Numbers<Numbers<Extents...>::at(static_cast<int>(sizeof...(Axis)) - 1 - Axis)...>{};
}

/// The part of a view that a tile stands for. The tile spans the view's last axes.
template <class T, int Rank, class Extents> class TileBox {
  static constexpr int rank = Extents::count;
  static constexpr int outer = Rank - rank;
  static_assert(outer >= 0, "cobble: the view must have at least the rank of the tile");

public:
  KOKKOS_FORCEINLINE_FUNCTION TileBox(const Strided<T, Rank>& view, const Index* origin) : view_(view) {
    COBBLE_UNROLL
    for (int axis = 0; axis < Rank; ++axis) origin_[axis] = origin[axis];
  }

  /// The element at the tile's `index`, or the one that the mode puts there, or null.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* find(const int (&index)[rank], Boundary mode) const {
    Index offset = 0;
    COBBLE_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      const Index extent = view_.extent[axis];
      const Index at = extent > 0 ? source_index(position(index, axis), extent, mode, mode) : filled;
      if (at == filled) return nullptr;
      offset += at * view_.stride[axis];
    }
    return view_.data + offset;
  }

  /// Calls `inside(width, index, element)` for each pack of a box that lies wholly inside the view, and otherwise
  /// `at_edge(index)` for each element. Lanes run along the view's fastest end.
  template <class Team, class Inside, class AtEdge>
  KOKKOS_FORCEINLINE_FUNCTION void share(const Team& team, Inside inside, AtEdge at_edge) const {
    constexpr int last = rank - 1;
    constexpr int widest = pack_width<typename Team::execution_space, std::remove_const_t<T>>;
    constexpr int width = Extents::at(last) % widest == 0 ? widest : 1;
    const bool is_inside = covers();
    if (is_inside && starts_packs<width>()) {
      constexpr int packs = Extents::at(last) / width;
      return share_indices<WithExtent<Extents, last, packs>>(team, [&](int(&index)[rank]) {
        index[last] *= width;
        inside(std::integral_constant<int, width>{}, index, address(index));
      });
    }
    if (!is_inside) return share_by_layout(team, at_edge);
    share_by_layout(team,
                    [&](const int(&index)[rank]) { inside(std::integral_constant<int, 1>{}, index, address(index)); });
  }

private:
  template <class Team, class F> KOKKOS_FORCEINLINE_FUNCTION void share_by_layout(const Team& team, const F& f) const {
    if (view_.stride[Rank - 1] <= view_.stride[outer]) return share_indices<Extents>(team, f);
    share_indices<decltype(reversed(Extents{}, typename Extents::Axes{}))>(team, [&](const int(&backwards)[rank]) {
      int index[rank];
      COBBLE_UNROLL
      for (int axis = 0; axis < rank; ++axis) index[axis] = backwards[rank - 1 - axis];
      f(index);
    });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index position(const int (&index)[rank], int axis) const {
    return origin_[axis] + (axis < outer ? 0 : index[axis - outer]);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* address(const int (&index)[rank]) const {
    Index offset = 0;
    COBBLE_UNROLL
    for (int axis = 0; axis < Rank; ++axis) offset += position(index, axis) * view_.stride[axis];
    return view_.data + offset;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool covers() const {
    Index signs = 0;
    COBBLE_UNROLL
    for (int axis = 0; axis < Rank; ++axis)
      signs |= origin_[axis] | (view_.extent[axis] - origin_[axis] - (axis < outer ? 1 : Extents::at(axis - outer)));
    return signs >= 0;
  }

  template <int Width> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool starts_packs() const {
    Index steps = origin_[Rank - 1];
    COBBLE_UNROLL
    for (int axis = 0; axis < Rank - 1; ++axis) steps |= view_.stride[axis];
    return view_.stride[Rank - 1] == 1 && (steps & (Width - 1)) == 0 && starts_pack<Width>(view_.data);
  }

  Strided<T, Rank> view_;
  Index origin_[Rank];
};

/// The tile's element `further` places along the last axis from `index`.
template <class Tile, int Rank>
KOKKOS_FORCEINLINE_FUNCTION auto& element_after(const Tile& tile, const int (&index)[Rank], int further) {
  int moved[Rank];
  COBBLE_UNROLL
  for (int axis = 0; axis < Rank; ++axis) moved[axis] = index[axis] + (axis == Rank - 1 ? further : 0);
  return call_with(tile, moved);
}

template <class Extents, class Team, class From, int Rank, class Tile>
KOKKOS_FORCEINLINE_FUNCTION void load_box(const Team& team, const Strided<From, Rank>& view, const Index* origin,
                                          const Tile& tile, Boundary mode, const typename Tile::value_type& fill) {
  using T = typename Tile::value_type;
  const TileBox<From, Rank, Extents> box(view, origin);
  box.share(
      team,
      [&](auto width, const auto& index, From* source) {
        const auto values = convert_pack<T>(load_pack<decltype(width)::value>(source));
        COBBLE_UNROLL
        for (int n = 0; n < decltype(width)::value; ++n) element_after(tile, index, n) = values[n];
      },
      [&](const auto& index) {
        From* const source = box.find(index, mode);
        call_with(tile, index) = source != nullptr ? convert<T>(*source) : fill;
      });
}

} // namespace detail

/// Sets `tile(i, j, ...)` to the view's element so far from `origin` along its last axes, converted. Outside the view
/// it follows the mode, for which `valid` and `fixed` are `nearest`. All threads call it; it does not synchronise.
template <AnyTeam Team, View V, int Rank, AnyTensorTile Tile, std::same_as<Boundary> Mode>
KOKKOS_FORCEINLINE_FUNCTION void load(const Team& team, const V& view, const Index (&origin)[Rank], const Tile& tile,
                                      Mode mode, const typename Tile::value_type& fill = {}) {
  static_assert(Rank == detail::rank_of<V>, "cobble::load: the origin needs an index for each axis of the view");
  detail::load_box<typename Tile::Extents>(team, detail::as_input(view), origin, tile, mode, fill);
}

/// The same with `fill` outside the view.
template <AnyTeam Team, View V, int Rank, AnyTensorTile Tile>
KOKKOS_FORCEINLINE_FUNCTION void load(const Team& team, const V& view, const Index (&origin)[Rank], const Tile& tile,
                                      const typename Tile::value_type& fill = {}) {
  load(team, view, origin, tile, Boundary::constant, fill);
}

/// The same for a matrix in scratch, under a mode.
template <AnyTeam Team, View V, AnyTile Tile, std::same_as<Boundary> Mode>
KOKKOS_FORCEINLINE_FUNCTION void load(const Team& team, const V& matrix, Origin origin, const Tile& tile, Mode mode,
                                      const typename Tile::value_type& fill = {}) {
  static_assert(detail::is_matrix<V>, "cobble::load: the source must be a view of rank 2");
  const Index corner[] = {origin.row, origin.col};
  detail::load_box<detail::Numbers<Tile::rows, Tile::cols>>(team, detail::as_input(matrix), corner, tile, mode, fill);
}

/// The reverse of `load`; what falls outside the view is dropped. All threads call it; it does not synchronise.
template <AnyTeam Team, AnyTensorTile Tile, int Rank, View V>
KOKKOS_FORCEINLINE_FUNCTION void store(const Team& team, const Tile& tile, const Index (&origin)[Rank], const V& view) {
  using To = detail::Element<V>;
  static_assert(Rank == detail::rank_of<V>, "cobble::store: the origin needs an index for each axis of the view");
  static_assert(!std::is_const_v<To>, "cobble::store: the target cannot have const elements");
  const detail::TileBox<To, detail::rank_of<V>, typename Tile::Extents> box(detail::as_output(view), origin);
  box.share(
      team,
      [&](auto width, const auto& index, To* target) {
        Pack<typename Tile::value_type, decltype(width)::value> values;
        COBBLE_UNROLL
        for (int n = 0; n < decltype(width)::value; ++n) values[n] = detail::element_after(tile, index, n);
        store_pack(detail::convert_pack<To>(values), target);
      },
      [&](const auto& index) {
        if (To* const target = box.find(index, Boundary::constant))
          *target = detail::convert<To>(detail::call_with(tile, index));
      });
}

} // namespace cobble
