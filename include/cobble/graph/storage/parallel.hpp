#pragma once

// The flat loops and scans from which graphs are built.

#include <cobble/backend/copy.hpp>
#include <cobble/graph/storage/names.hpp>
#include <cobble/reduce.hpp>
#include <cobble/team/flat_loop.hpp>
#include <cobble/team/reduce.hpp>
#include <cobble/team/scan.hpp>

namespace cobble::graph::detail {

template <class T, class Exec> using Array = Kokkos::View<T*, typename Exec::memory_space>;

template <class T, class Exec> Array<T, Exec> new_array(const Exec& exec, Index count) {
  return with_room(exec, [&] { return allocate<T, typename Exec::memory_space>(exec, "graph", count); });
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
      if constexpr (Write) {
        const Scanned<Index> scanned = lane_scan(team, count, Sum{});
        if (i <= size) counts[i] = total + scanned.exclusive;
        total += scanned.total;
      } else {
        total += count;
      }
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

/// Op over `term(i)` for each i below `count`. It waits.
template <class Op, class Exec, class Term>
Index fold_items(const Exec& exec, const char* label, Index count, const Term& term) {
  return reduce_indices<Index>(exec, label, count, Op{}, term);
}

} // namespace cobble::graph::detail
