#pragma once

// The flat loops and scans from which graphs are built.

#include <cobble/backend/copy.hpp>
#include <cobble/graph/storage/names.hpp>
#include <cobble/team/launch.hpp>
#include <cobble/team/reduce.hpp>

#include <numeric>

namespace cobble::graph::detail {

template <class T, class Exec> using Array = Kokkos::View<T*, typename Exec::memory_space>;

template <class T, class Exec> Array<T, Exec> new_array(const Exec& exec, Index count) {
  return with_room(exec, [&] { return allocate<T, typename Exec::memory_space>(exec, "graph", count); });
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

/// A lane group takes each stretch: first to add it up, and once the sums are offsets, to write its own.
template <class Exec, bool Write> struct ScanPass {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int lanes = Traits<Exec>::lanes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index mine = team.index() * team.groups() + team.group();
    if (mine * stretch > size) return;
    Index total = Write && sums != nullptr ? sums[mine] : 0;
    for (Index first = mine * stretch; first < smaller((mine + 1) * stretch, size + 1); first += lanes) {
      const Index i = first + team.lane();
      const Index count = i < size ? counts[i] : 0;
      Index through = count;
      for (int distance = 1; Write && distance < lanes; distance *= 2) {
        const Index earlier = team.shuffle(through, larger(team.lane() - distance, 0));
        through += team.lane() >= distance ? earlier : 0;
      }
      if (Write && i <= size) counts[i] = total + through - count;
      total += Write ? team.shuffle(through, lanes - 1) : count;
    }
    if constexpr (!Write) {
      total = lane_reduce(team, total, Sum{});
      if (team.lane() == 0) sums[mine] = total;
    }
  }

  Index* counts;
  Index size;
  Index stretch;
  Index* sums;
};

/// Replaces `size` counts, and the place after them, by the sum of those before. Kokkos's scan does not link with
/// Debian's HIP.
template <class Exec> void counts_to_offsets(const Exec& exec, Index* counts, Index size) { // NOLINT(misc-no-recursion)
  constexpr Index stretch = 1024;
  const Index stretches = size / stretch + 1;
  const Launch shape{.teams = ceil_div(stretches, ScanPass<Exec, true>::threads / Traits<Exec>::lanes)};
  if (stretches == 1)
    return launch(exec, "cobble::graph::scan", shape, ScanPass<Exec, true>{counts, size, stretch, nullptr});
  const Workspace<Index, Exec> sums(exec, stretches);
  launch(exec, "cobble::graph::scan_sums", shape, ScanPass<Exec, false>{counts, size, stretch, sums.data()});
  counts_to_offsets(exec, sums.data(), stretches - 1);
  launch(exec, "cobble::graph::scan", shape, ScanPass<Exec, true>{counts, size, stretch, sums.data()});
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
