#pragma once

// Reductions of terms that are computed from their indices.

#include <cobble/reduce/whole.hpp>
#include <cobble/team/index_box.hpp>

#include <utility>

namespace cobble::detail {

/// A thread has the loads of Batch terms in flight together, unless they write.
template <class Exec, class Term, int Batch = 1> struct IndexTraversal {
  static constexpr int threads = team_threads<Exec, 256>;

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    COBBLE_KEEP_ROLLED
    for (Index first = team.index() * threads * Batch + team.rank(); first < count;
         first += team.count() * threads * Batch) {
      if (Batch > 1 && first + (Batch - 1) * threads < count) {
        collector.template add_terms<Batch>([&](int i) { return term(first + i * threads); });
        continue;
      }
      COBBLE_KEEP_ROLLED
      for (Index i = first; i < smaller(first + Batch * threads, count); i += threads) collector.add_term(term(i));
    }
  }

  Index count;
  Term term;
};

template <class Exec, class Value, class F, int... Axis> struct HostIndexTraversal {
  static constexpr int threads = 1;

  template <class Collector>
  KOKKOS_FUNCTION void operator()([[maybe_unused]] const Team<Exec>& team,
                                  [[maybe_unused]] Collector& collector) const {
    COBBLE_ON_HOST((visit(team, collector);))
  }

  template <class Collector> void visit(const Team<Exec>& team, Collector& collector) const {
    const Index stretch = ceil_div(count, team.count());
    const Index first = team.index() * stretch;
    const Index end = smaller(first + stretch, count);
    if constexpr (std::integral<Value>) { // The collector's own loop is plain.
      decoder.template for_each_row<Axis...>(first, end, f,
                                             [&](Index length, const auto& at) { collector.add_terms(length, at); });
    } else {
      add_through_buffer(first, end, collector);
    }
  }

  /// Terms that write memory vectorise only in a plain loop, and not in one that has several partial results.
  template <class Collector>
  COBBLE_HOST_HOT_LOOP void add_through_buffer(Index first, Index end, Collector& collector) const {
    constexpr Index capacity = larger<Index>(4096 / bytes_of<Value>, 1);
    Value terms[capacity];
    for (; first < end; first += capacity) {
      Index held = 0;
      decoder.template for_each_row<Axis...>(first, smaller(first + capacity, end), f,
                                             [&](Index length, const auto& at) {
                                               for (Index i = 0; i < length; ++i)
                                                 terms[held + i] = convert<Value>(at(i));
                                               held += length;
                                             });
      collector.add_terms(held, [&](Index i) { return terms[i]; });
    }
  }

  Index count;
  IndexDecoder<sizeof...(Axis)> decoder;
  const F& f;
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

template <class F, class Axes> struct IndexTermFor;
template <class F, int... Axis> struct IndexTermFor<F, std::integer_sequence<int, Axis...>> {
  static_assert(std::is_invocable_v<const F&, decltype(Index{Axis})...>,
                "cobble::reduce_each_index: the function must take one cobble::Index for each axis of the view");
  using type = std::remove_cvref_t<std::invoke_result_t<const F&, decltype(Index{Axis})...>>;
  static_assert(!std::is_void_v<type>, "cobble::reduce_each_index: the function must return its term");
};

template <int Rank> constexpr auto axes_of(const IndexBox<Rank>& /*box*/) {
  return std::make_integer_sequence<int, Rank>();
}
template <class Box> using AxesOf = decltype(axes_of(box_of(std::declval<Box>())));

template <class Exec, int Rank, class Op, class F, class Out, int... Axis>
void reduce_box(const Call& call, const Exec& exec, const IndexBox<Rank>& box, const Op& op, const F& f, Out* result,
                std::integer_sequence<int, Axis...> axes, Index bytes_of_term = 0) {
  using Term = typename IndexTermFor<F, decltype(axes)>::type;
  using Value = CheckedValue<Op, Term, Out>;
  constexpr Index tile = 1024;
  const Index count = box.shape.size();
  const auto start = [&]<class Traversal>(const Traversal& traversal, const char* name, const char* reason) {
    using Kernel = StartingLate<ReduceWhole<Exec, Traversal, Recipe<Value, Op>, Out>>;
    const Index teams =
        teams_for_tiles<Exec>(ceil_div(count, tile), resident_teams<Kernel>(exec, {.scratch = Kernel::scratch}));
    const Workspace<Value, Exec> partials(exec, teams);
    const double bytes = static_cast<double>(count * bytes_of_term);
    run(call, exec, {name, reason, {ceil_div(count, teams)}, bytes, bytes},
        {.teams = teams, .scratch = Kernel::scratch},
        Kernel{{traversal, {op}, partials.data(), partials.template zeroed<Index>(), result}});
  };
  const IndexDecoder<Rank> decoder(box);
  if constexpr (CpuSpace<Exec> && Rank > 0) {
    if (call.path != Path::portable)
      return start(HostIndexTraversal<Exec, Value, F, Axis...>{count, decoder, f}, "cobble::reduce_each_index::host",
                   "host space");
  }
  start(IndexTraversal<Exec, AtIndices<Term, F, Axis...>, (GpuSpace<Exec> ? 4 : 1)>{count, {decoder, f}},
        "cobble::reduce_each_index::portable", call.why_portable());
}

} // namespace cobble::detail

namespace cobble {

/// Reduces `f(i, j, ...)` by `op` over the indices of a view or of its `interior`. `f` runs exactly once for each
/// index, so it may write. It waits.
template <ExecutionSpace Exec, Indices Box, Reduction Op, class F>
auto reduce_each_index(const Exec& exec, const Box& indices, const Op& op, const F& f, const Options& options = {}) {
  using Term = typename detail::IndexTermFor<F, detail::AxesOf<Box>>::type;
  return detail::await_value<detail::ResultOf<Op, Term>>(
      {"reduce_each_index", options}, exec, [&](const auto& call, auto* result) {
        detail::reduce_box(call, exec, detail::box_of(indices), op, f, result, detail::AxesOf<Box>());
      });
}

/// The same to a view of rank 0. It does not wait, and `f` may read the result's earlier value.
template <ExecutionSpace Exec, Indices Box, Reduction Op, class F, View Out>
void reduce_each_index(const Exec& exec, const Box& indices, const Op& op, const F& f, const Out& result,
                       const Options& options = {}) {
  const detail::Call call("reduce_each_index", options);
  detail::reduce_box(call, exec, detail::box_of(indices), op, f, detail::checked_result<Exec>(call, result),
                     detail::AxesOf<Box>());
}

} // namespace cobble
