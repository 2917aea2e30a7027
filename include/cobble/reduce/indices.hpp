#pragma once

// The reduction of terms that are computed from their index, for the other families.

#include <cobble/reduce/whole.hpp>

namespace cobble::detail {

template <class Exec, class Term> struct IndexTraversal {
  static constexpr int threads = team_threads<Exec, 256>;

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    const Index stretch = (count + team.count() - 1) / team.count();
    const Index end = smaller((team.index() + 1) * stretch, count);
    for (Index i = team.index() * stretch + team.rank(); i < end; i += threads) collector.add_term(term(i));
  }

  Index count;
  Term term;
};

/// Its terms may make read-only loads, so the kernel must not start early.
template <class Kernel> struct StartingLate : Kernel {
  static constexpr bool starts_early = false;
};

/// `op` over `term(i)` for each i below `count`. It waits.
template <class Value, class Exec, class Op, class Term>
Value reduce_indices(const Exec& exec, const char* label, Index count, const Op& op, const Term& term) {
  using Kernel = StartingLate<ReduceWhole<Exec, IndexTraversal<Exec, Term>, Recipe<Value, Op>, Value>>;
  const Index teams = clamped<Index>(ceil_div(count, 4096), 1, Index{8} * Traits<Exec>::device(exec).units);
  const Workspace<Value, Exec> partials(exec, teams);
  const Workspace<Value, Exec, typename Traits<Exec>::Runtime::HostVisibleSpace> result(exec, 1);
  launch(exec, label, {.teams = teams, .scratch = Kernel::scratch},
         Kernel{{{count, term}, {op}, partials.data(), partials.template zeroed<Index>(), result.data()}});
  fence(exec, label);
  return *result.data();
}

} // namespace cobble::detail
