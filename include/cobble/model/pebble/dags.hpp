#pragma once

// The DAGs of the problems that have bounds.

#include <cobble/model/pebble/dag.hpp>
#include <cobble/model/tuning/problems.hpp>

#include <bit>
#include <cstdint>

namespace cobble::detail {

/// Refuses a DAG that would be too large before any of it is built.
inline void check_dag_size(const char* call, double vertices, double operands_each = 3) {
  constexpr Index most = model::Dag::most_vertices;
  if (vertices > real(most) || vertices * operands_each > real(8 * most))
    fail(call, "the DAG would have ", vertices, " vertices of up to ", operands_each, " operands, but the limits are ",
         most, " vertices and ", 8 * most, " edges");
}

/// Vertices in the shape of an array.
class Vertices {
public:
  /// Adds `count` inputs.
  Vertices(model::Dag& dag, const char* name, Index count) {
    for (Index i = 0; i < count; ++i) vertices_.push_back(dag.add(name + std::to_string(i)));
  }

  model::Dag::Vertex& operator[](Index i) { return vertices_[static_cast<std::size_t>(i)]; }

private:
  std::vector<model::Dag::Vertex> vertices_;
};

inline std::string version(const char* name, Index i, Index step) {
  return name + std::to_string(i) + '.' + std::to_string(step);
}

/// Adds a chain of `terms` multiply-adds, whose factors are `factors(term)`.
template <class Factors> void add_sum(model::Dag& dag, const char* name, Index element, Index terms, Factors factors) {
  for (Index term = 0; term < terms; ++term) {
    std::vector<model::Dag::Vertex> operands = factors(term);
    if (term > 0) operands.push_back(dag.size() - 1);
    dag.add(version(name, element, term + 1), std::move(operands));
  }
}

} // namespace cobble::detail

namespace cobble::model {

/// C (m x n) = A (m x k) B (k x n), with a chain of k multiply-adds for each element. Elements are named in row-major
/// order, and `c5.2` is element 5 after two terms.
inline Dag matmul_dag(Index m, Index n, Index k) {
  using namespace detail;
  const Index multiply_adds = checked_volume("model::matmul_dag", {m, n, k});
  check_dag_size("model::matmul_dag", real(multiply_adds + m * k + k * n));
  Dag dag;
  Vertices a(dag, "a", m * k);
  Vertices b(dag, "b", k * n);
  for (Index c = 0; c < m * n; ++c)
    add_sum(dag, "c", c, k, [&](Index p) { return std::vector{a[c / n * k + p], b[p * n + c % n]}; });
  return dag;
}

/// An m x n matrix times a vector.
inline Dag matvec_dag(Index m, Index n) {
  detail::checked_volume("model::matvec_dag", {m, n});
  return matmul_dag(m, 1, n);
}

/// A direct convolution.
inline Dag convolution_dag(const ConvolutionProblem& p) {
  using namespace detail;
  const ConvolutionSizes sizes("model::convolution_dag", p);
  check_dag_size("model::convolution_dag", real(sizes.multiply_adds + sizes.inputs + sizes.weights));
  Dag dag;
  Vertices x(dag, "x", sizes.inputs);
  Vertices w(dag, "w", sizes.weights);
  const Index terms = sizes.weights / p.filters;
  for (Index y = 0; y < sizes.outputs; ++y)
    add_sum(dag, "y", y, terms, [&](Index term) {
      const Index channel = term / p.filter_cols / p.filter_rows;
      const Index row = y / p.cols % p.rows + term / p.filter_cols % p.filter_rows;
      const Index col = y % p.cols + term % p.filter_cols;
      return std::vector{x[(channel * (p.rows + p.filter_rows - 1) + row) * (p.cols + p.filter_cols - 1) + col],
                         w[y / p.cols / p.rows * terms + term]};
    });
  return dag;
}

/// The transposition of an m x n matrix.
inline Dag transpose_dag(Index m, Index n) {
  using namespace detail;
  check_dag_size("model::transpose_dag", 2 * real(checked_volume("model::transpose_dag", {m, n})));
  Dag dag;
  Vertices a(dag, "a", m * n);
  for (Index b = 0; b < m * n; ++b) dag.add(join('b', b), {a[b % m * n + b / m]});
  return dag;
}

/// The radix-2 butterfly on a power of two of points.
inline Dag fft_dag(Index points) {
  using namespace detail;
  check_power_of_two("model::fft_dag", points);
  check_dag_size("model::fft_dag",
                 real(points) * static_cast<double>(std::bit_width(static_cast<std::uint64_t>(points))));
  Dag dag;
  Vertices x(dag, "x", points);
  for (Index span = 1, stage = 1; span < points; span *= 2, ++stage)
    for (Index i = 0; i < points; ++i) {
      if ((i & span) != 0) continue;
      const std::vector pair{x[i], x[i + span]};
      for (const Index j : {i, i + span}) x[j] = dag.add(version("x", j, stage), pair);
    }
  return dag;
}

/// A binary tree over at least two inputs, numbered so that few partial results are alive at once.
inline Dag reduction_dag(Index count) {
  using namespace detail;
  check_dag_size("model::reduction_dag", 2 * real(checked_volume("model::reduction_dag", {count}, 2)) - 1);
  Dag dag;
  Vertices x(dag, "x", count);
  std::vector<Dag::Vertex> partial;
  for (Index i = 0; i < count; ++i) {
    partial.push_back(x[i]);
    for (Index done = i + 1; partial.size() > 1 && (done % 2 == 0 || i + 1 == count); done /= 2) {
      const Dag::Vertex right = partial.back();
      partial.pop_back();
      partial.back() = dag.add(join('s', static_cast<Index>(dag.size()) - count), {partial.back(), right});
    }
  }
  return dag;
}

/// A cell at the edge has only the neighbours that exist.
inline Dag stencil_dag(const StencilProblem& problem) {
  using namespace detail;
  const Index cells = checked_cells("model::stencil_dag", problem);
  check_dag_size("model::stencil_dag", real(cells) * real(problem.steps + 1), real(window_cells(problem)));
  Dag dag;
  Vertices u(dag, "u", cells);
  for (Index step = 1; step <= problem.steps; ++step) {
    Vertices before = u;
    for (Index cell = 0; cell < cells; ++cell) {
      std::vector<Dag::Vertex> operands;
      Index stride = cells;
      for (const Index extent : problem.extents) {
        stride /= extent;
        const Index at = cell / stride % extent;
        for (Index d = -std::min(problem.radius, at); d <= std::min(problem.radius, extent - 1 - at); ++d)
          operands.push_back(before[cell + d * stride]);
      }
      u[cell] = dag.add(version("u", cell, step), std::move(operands));
    }
  }
  return dag;
}

/// Odd-even transposition sort: as many rounds as items, in which each comparator makes two vertices.
inline Dag sort_dag(Index items) {
  using namespace detail;
  check_dag_size("model::sort_dag", real(checked_volume("model::sort_dag", {items, items}, 2)));
  Dag dag;
  Vertices x(dag, "x", items);
  for (Index round = 0; round < items; ++round)
    for (Index i = round % 2; i + 1 < items; i += 2) {
      const std::vector pair{x[i], x[i + 1]};
      for (const Index j : {i, i + 1}) x[j] = dag.add(version("x", j, round + 1), pair);
    }
  return dag;
}

/// The first column is the input and the last the output. Each vertex needs its left neighbour, and the one before it
/// on a path that goes down one column and up the next.
inline Dag snake_dag(Index rows, Index cols) {
  using namespace detail;
  check_dag_size("model::snake_dag", real(checked_volume("model::snake_dag", {rows, cols}, 2)));
  Dag dag;
  Vertices x(dag, "x", rows);
  for (Index col = 1; col < cols; ++col)
    for (Index i = 0; i < rows; ++i) {
      const Index row = col % 2 == 0 ? i : rows - 1 - i;
      x[row] = dag.add(version("x", row, col), {x[row], dag.size() - 1});
    }
  for (Index row = 0; row < rows; ++row) dag.mark_output(x[row]);
  return dag;
}

} // namespace cobble::model
