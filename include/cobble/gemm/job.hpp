#pragma once

#include <cobble/model/bounds.hpp>
#include <cobble/model/gemm_tile.hpp>
#include <cobble/team/operators.hpp>
#include <cobble/team/run.hpp>
#include <cobble/view/strided.hpp>

#include <cstddef>
#include <utility>

namespace cobble::detail {

/// C = AB, turned so that C's rows are its fastest axis.
template <class T> struct GemmJob {
  static GemmJob oriented(const Matrix<const T>& a, const Matrix<const T>& b, const Matrix<T>& c) {
    return is_row_major(c) ? GemmJob{a, b, c} : GemmJob{flipped(b), flipped(a), flipped(c)};
  }

  [[nodiscard]] KOKKOS_FUNCTION Index m() const { return c.extent[0]; }
  [[nodiscard]] KOKKOS_FUNCTION Index n() const { return c.extent[1]; }
  [[nodiscard]] KOKKOS_FUNCTION Index k() const { return a.extent[1]; }

  [[nodiscard]] model::GemmProblem problem() const { return {m(), n(), k(), sizeof(T)}; }
  [[nodiscard]] Index tiles(const model::GemmTile& tile) const {
    return ceil_div(m(), tile.rows) * ceil_div(n(), tile.cols);
  }

  [[nodiscard]] Choice choice(const char* kernel, const char* reason, const model::GemmTile& tile) const {
    return {kernel,
            reason,
            {tile.rows, tile.cols, tile.depth},
            model::gemm_traffic(problem(), tile.rows, tile.cols) * sizeof(T),
            model::matmul_bound(m(), n(), k(), tile.fast_words()) * sizeof(T)};
  }

  /// The corner of a team's tile of C. Teams go down bands of eight tile rows, so that those that run
  /// together share their strips of A and B in the last cache.
  template <int Rows, int Cols> KOKKOS_FUNCTION void corner(Index team, Index& row, Index& col) const {
    constexpr Index band = 8;
    const Index in_band = band * ((n() + Cols - 1) / Cols);
    const Index first = team / in_band * band;
    const Index height = smaller(Index{band}, (m() + Rows - 1) / Rows - first);
    row = (first + team % in_band % height) * Rows;
    col = team % in_band / height * Cols;
  }

  Matrix<const T> a;
  Matrix<const T> b;
  Matrix<T> c;
};

template <class T> KOKKOS_FORCEINLINE_FUNCTION T multiply_add(const T& a, const T& b, const T& sum) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b) + static_cast<Wrapping<T>>(sum));
}

/// Calls `start.operator()<I>()` for the I among the compiled `Table::tiles` that the model chooses.
template <class Table, class Exec, class T, class Start>
void with_chosen_tile(const Exec& exec, const GemmJob<T>& job, Start start) {
  const std::size_t chosen = model::choose_gemm_tile(Traits<Exec>::device(exec), job.problem(), Table::tiles);
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    ((I == chosen ? start.template operator()<I>() : void()), ...);
  }(std::make_index_sequence<std::size(Table::tiles)>{});
}

} // namespace cobble::detail
