#pragma once

// The host's loop around a stencil's functor, which the compiler vectorises.

#include <cobble/stencil/step/params.hpp>

namespace cobble::detail {

template <class T, int Rank> struct RowsIn {
  const T* origin; ///< As a WindowInPlace takes it.
  Index to_centre;
  Index row_stride;
  WindowLayout<Rank> layout;
};

template <class T> struct RowsOut {
  T* first;
  Index row_stride;
};

/// A rectangle of cells that one step updates.
template <class Params> struct HostRows {
  template <class T> using In = RowsIn<T, Params::rank>;

  EachOf<typename Params::Cells, In> in;
  EachOf<typename Params::OutCells, RowsOut> out;
  WindowPosition<Params::rank> position; ///< Of the first cell.
  int row_axis;                          ///< The functor's, or -1.
  Index rows;
  Index cols;
};

/// The columns lie along the functor's axis Fastest. `terms` has room for a row.
template <int Fastest, class Params, class Reducer, class Collector>
COBBLE_HOST_HOT_LOOP void step_rows(const Params& params, const Reducer& reducer, const HostRows<Params>& given,
                                    typename Reducer::Value* terms, Collector& collector) {
  constexpr int rank = Params::rank;
  // Copies, which no store can change. The constants tell the compiler that neighbours in a row are neighbours in
  // memory.
  HostRows<Params> cells = given;
  for_each_constant<Params::inputs>([&]<int K>() {
    WindowLayout<rank>& layout = item<K>(cells.in).layout;
    layout.slot[Fastest] = layout.period[Fastest] = 0;
    layout.stride[Fastest] = 1;
  });
  for (Index i = 0; i < cells.rows; ++i) {
    COBBLE_INDEPENDENT
    for (Index j = 0; j < cells.cols; ++j) {
      WindowPosition<rank> position = cells.position;
      for_each_constant<rank>([&]<int Axis>() {
        position.index[Axis] += Axis == Fastest ? j : Axis == cells.row_axis ? i : 0;
      });
      const auto stepped = params.stepped(reducer, [&]<int K>() {
        const auto& in = item<K>(cells.in);
        const auto* const origin = in.origin + i * in.row_stride + j;
        if constexpr (Params::template is_windowed<K>) {
          return WindowInPlace<typename Params::template Cell<K>, rank, Params::radius>(origin, in.layout, position);
        } else {
          return origin[in.to_centre];
        }
      });
      for_each_constant<Params::outputs>(
          [&]<int K>() { item<K>(cells.out).first[i * item<K>(cells.out).row_stride + j] = item<K>(stepped.cells); });
      if constexpr (reduces<Reducer>) terms[j] = stepped.term;
    }
    collector.add_terms(cells.cols, [&](Index j) { return terms[j]; });
  }
}

} // namespace cobble::detail
