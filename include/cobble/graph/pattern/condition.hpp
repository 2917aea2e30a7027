#pragma once

// A condition as a kernel tests it: the sign of a weighted sum of cells. The sum is exact, in 128 bits, unless a
// column holds doubles.

#include <cobble/graph/kernels/tally.hpp>
#include <cobble/graph/storage/column.hpp>

namespace cobble::graph::detail {

/// In place of the number of a pattern's edge or vertex.
inline constexpr int every = -1;

struct ConditionTerm {
  Column column;
  bool of_vertex = false;
  int subject = every;
  std::int64_t factor = 0;
  double real_factor = 0;
};

struct Condition {
  static constexpr int most_terms = 8;
  static constexpr unsigned below = 1;
  static constexpr unsigned equal = 2;
  static constexpr unsigned above = 4;

  /// `index_of(term)` is the row or vertex whose cell the term takes.
  template <class IndexOf> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(IndexOf index_of) const {
    Tally sum = constant;
    double real_sum = real_constant;
    for (int i = 0; i < size; ++i) {
      const ConditionTerm& term = terms[i];
      const std::int64_t key = term.column.key(index_of(term));
      if (key == empty_cell) return false;
      if (is_real) {
        real_sum += term.real_factor * term.column.number_in(key);
      } else {
        sum += signed_tally(term.factor) * signed_tally(key);
      }
    }
    if (is_real) return (signs & (real_sum < 0 ? below : real_sum == 0 ? equal : real_sum > 0 ? above : 0)) != 0;
    return (signs & (sum.high >> 63 != 0 ? below : (sum.high | sum.low) == 0 ? equal : above)) != 0;
  }

  /// The pattern's edges or vertices that it names, a bit for each.
  [[nodiscard]] unsigned subjects(bool vertices) const {
    unsigned set = 0;
    for (int i = 0; i < size; ++i)
      if (terms[i].of_vertex == vertices && terms[i].subject != every) set |= 1U << terms[i].subject;
    return set;
  }

  [[nodiscard]] bool has_every(bool vertex) const {
    return std::any_of(terms, terms + size,
                       [&](const ConditionTerm& term) { return term.of_vertex == vertex && term.subject == every; });
  }

  /// Whether it is about every row alone or every vertex alone, so that it rules out rows whatever the pattern.
  [[nodiscard]] bool filters_rows() const {
    return (subjects(false) | subjects(true)) == 0 && has_every(false) != has_every(true);
  }

  ConditionTerm terms[most_terms];
  int size = 0;
  Tally constant;
  double real_constant = 0;
  bool is_real = false;
  unsigned signs = 0; ///< Those of the sum for which it holds.
  int stage = 0;      ///< Where a search tests it.
};

/// Conditions that each filter rows.
struct RowFilter {
  [[nodiscard]] KOKKOS_FUNCTION bool passes(Index row, Vertex source, Vertex target) const {
    for (int i = 0; i < count; ++i) {
      const bool of_vertices = conditions[i].terms[0].of_vertex;
      for (int end = 0; end < (of_vertices ? 2 : 1); ++end) {
        const Index index = !of_vertices ? row : end == 0 ? source : target;
        if (!conditions[i].holds([&](const ConditionTerm& /*term*/) { return index; })) return false;
      }
    }
    return true;
  }

  const Condition* conditions = nullptr;
  int count = 0;
};

} // namespace cobble::graph::detail
