#pragma once

// The flat loops and scans from which graphs are built.

#include <cobble/backend/copy.hpp>
#include <cobble/graph/names.hpp>
#include <cobble/team/launch.hpp>
#include <cobble/team/reduce.hpp>

#include <numeric>

namespace cobble::graph::detail {

template <class T, class Exec> using Array = Kokkos::View<T*, typename Exec::memory_space>;

template <class T, class Exec> Array<T, Exec> new_array(const Exec& exec, Index count) {
  return allocate<T, typename Exec::memory_space>(exec, "graph", count);
}

template <class Exec, class Body> struct EachItem {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr Index items_in_team = 1024;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index end = smaller((team.index() + 1) * items_in_team, count);
    for (Index i = team.index() * items_in_team + team.rank(); i < end; i += threads) body(i);
  }

  Index count;
  Body body;
};

/// `body(i)` for each i below `count`.
template <class Exec, class Body>
void for_each_item(const Exec& exec, const char* label, Index count, const Body& body) {
  using Kernel = EachItem<Exec, Body>;
  launch(exec, label, {.teams = ceil_div(count, Kernel::items_in_team)}, Kernel{count, body});
}

template <class Exec, class T> Array<T, Exec> uploaded(const Exec& exec, const std::vector<T>& values) {
  const auto array = new_array<T>(exec, std::ssize(values));
  copy_and_wait(exec, values.data(), array.data(), std::ssize(values));
  return array;
}

template <class Exec, View V> auto downloaded(const Exec& exec, const V& array) {
  std::vector<typename V::non_const_value_type> values(array.size());
  copy_and_wait(exec, array.data(), values.data(), std::ssize(values));
  return values;
}

struct ExclusiveScan {
  using value_type = Index;

  KOKKOS_FUNCTION void operator()(Index i, Index& total, bool write) const {
    const Index count = i < last ? counts[i] : 0;
    if (write) counts[i] = total;
    total += count;
  }

  Index* counts;
  Index last;
};

/// Replaces `size` counts, and the place after them, by the sum of those before.
template <class Exec> void counts_to_offsets(const Exec& exec, Index* counts, Index size) {
  Kokkos::parallel_scan("cobble::graph::scan", Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, size + 1),
                        ExclusiveScan{counts, size});
}

template <class Exec, class Op, class Term> struct FoldItems {
  static constexpr int threads = team_threads<Exec, 256>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index stretch = (count + team.count() - 1) / team.count();
    const Index end = smaller((team.index() + 1) * stretch, count);
    auto value = Op::template identity<Index>();
    for (Index i = team.index() * stretch + team.rank(); i < end; i += threads) value = Op{}(value, Index{term(i)});
    value = team_reduce(team, value, Op{});
    if (team.rank() == 0) partials[team.index()] = value;
  }

  Index count;
  Term term;
  Index* partials;
};

/// Op over `term(i)` for each i below `count`. It waits.
template <class Op, class Exec, class Term>
Index fold_items(const Exec& exec, const char* label, Index count, const Term& term) {
  const Index teams = clamped<Index>(ceil_div(count, 4096), 1, Index{8} * Traits<Exec>::device(exec).units);
  const Workspace<Index, Exec, typename Traits<Exec>::Runtime::HostVisibleSpace> partials(exec, teams);
  launch(exec, label, {.teams = teams, .scratch = team_reduce_bytes<Index>},
         FoldItems<Exec, Op, Term>{count, term, partials.data()});
  fence(exec, label);
  return std::accumulate(partials.data() + 1, partials.data() + teams, partials.data()[0], Op{});
}

} // namespace cobble::graph::detail
