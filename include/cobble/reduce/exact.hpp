#pragma once

// The exact sum. Elements are added to a fixed-point number by integer additions, whose order cannot matter.

#include <cobble/reduce/fixed_point.hpp>
#include <cobble/reduce/whole.hpp>

namespace cobble {

namespace detail {

/// The collector: a team's fixed-point numbers in scratch, one for each bank, so that lanes never collide.
template <class Exec, class Real> class ExactColumns {
  using Number = FixedPoint<Real>;
  using Counter = std::conditional_t<GpuSpace<Exec>, std::int32_t, std::int64_t>; // Scratch atomics have 32 bits.
  static constexpr int piece_bits = 4 * sizeof(Counter);
  static constexpr int columns = GpuSpace<Exec> ? Traits<Exec>::banks : 4;

public:
  static constexpr Index bytes = scratch_bytes<Counter>(Index{Number::counters} * columns);
  /// The elements that a team can add without overflow.
  static constexpr Index capacity = Index{GpuSpace<Exec> ? columns : 1} << (piece_bits - 2);

  /// All threads construct it. It synchronises.
  KOKKOS_FUNCTION explicit ExactColumns(const Team<Exec>& team)
      : team_(team), counters_(team.template scratch<Counter>(Index{Number::counters} * columns)) {
    for (int i = team.rank(); i < Number::counters * columns; i += team.size()) counters_[i] = 0;
    team.barrier();
  }

  template <template <class, int, int> class AnyBatch, class Source, int Count, int Width>
  KOKKOS_FORCEINLINE_FUNCTION void add(const AnyBatch<Source, Count, Width>& batch) {
    COBBLE_UNROLL
    for (int i = 0; i < Count * Width; ++i)
      if (batch.has(i / Width, i % Width)) add_to(team_.rank(), convert<Real>(batch.x[i / Width][i % Width]));
  }

  /// For the host, where taking turns among the columns breaks the chain of dependent additions.
  template <class Source> KOKKOS_FUNCTION void add(const Source& source, const Run run) {
    for (Index i = 0; i < run.count; ++i) add_to(i, convert<Real>(source.x[run.start.x + i * run.stride.x]));
  }

  /// Adds the columns to a fixed-point number in device memory. All threads call it; it synchronises first.
  KOKKOS_FUNCTION void flush(std::int64_t* totals) const {
    team_.barrier();
    for (int counter = team_.rank(); counter < Number::counters; counter += team_.size()) {
      std::int64_t sum = 0;
      for (int i = 0; i < columns; ++i) sum += counters_[counter * columns + (counter + i) % columns];
      if (sum == 0) continue;
      // Carrying now keeps the totals far from overflow. The top digits and the special counts need none.
      const std::int64_t carry = counter + 2 < Number::digits ? sum >> 16 : 0;
      Kokkos::atomic_add(totals + counter, sum - carry * 65536);
      if (carry != 0) Kokkos::atomic_add(totals + counter + 2, carry);
    }
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION void add_to(Index turn, Real value) {
    Counter* const column = counters_ + (turn & (columns - 1));
    Number::template split<piece_bits>(value, [&](int counter, std::int64_t amount) {
      if constexpr (GpuSpace<Exec>) {
        team_.fetch_add(column + counter * columns, static_cast<Counter>(amount));
      } else {
        column[counter * columns] += amount;
      }
    });
  }

  const Team<Exec>& team_;
  Counter* counters_;
};

template <class Real> struct ExactTotals {
  Index ticket;
  std::int64_t counter[FixedPoint<Real>::counters];
};

/// A sum that others can still be added to.
template <class Real> struct Unrounded {
  std::int64_t counter[FixedPoint<Real>::counters];
};

template <class Exec, class Real>
inline constexpr Index exact_scratch =
    ExactColumns<Exec, Real>::bytes + scratch_bytes<std::int64_t>(FixedPoint<Real>::counters) + last_team_bytes;

template <class Exec, class Traversal, class Real, class Out> struct ExactSum {
  using Columns = ExactColumns<Exec, Real>;
  static constexpr int threads = Traversal::threads;
  static constexpr int counters = FixedPoint<Real>::counters;
  static constexpr Index scratch = exact_scratch<Exec, Real>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    Columns columns(team);
    auto* const total = team.template scratch<std::int64_t>(counters);
    traversal(team, columns);
    columns.flush(totals->counter);
    if (!is_last_team(team, &totals->ticket)) return;
    for (int i = team.rank(); i < counters; i += threads) {
      total[i] = totals->counter[i];
      totals->counter[i] = 0;
    }
    team.barrier();
    if constexpr (std::same_as<Out, Real>) {
      if (team.rank() == 0) *result = FixedPoint<Real>::rounded(total);
    } else {
      for (int i = team.rank(); i < counters; i += threads) result->counter[i] = total[i];
    }
  }

  Traversal traversal;
  ExactTotals<Real>* totals;
  Out* result;
};

template <class Exec, View X, class Out> void sum_exactly(const Call& call, const Exec& exec, const X& x, Out* result) {
  using T = Element<X>;
  using Real = Computed<T>;
  static_assert(std::same_as<Computed<T>, float> || std::same_as<T, double>,
                "cobble::exact_sum: the elements must be halves, floats or doubles");
  static_assert(std::same_as<Out, Real> || std::same_as<Out, Unrounded<Real>>,
                "cobble::exact_sum: the result must have the elements' type, or float for halves, to be rounded once");
  check_input<Exec>(call.name, x);
  const auto input = as_input(x);
  constexpr KernelNames names{"cobble::exact_sum::host", "cobble::exact_sum::portable", "cobble::exact_sum::strided",
                              "cobble::exact_sum::cuda"};
  traverse(
      call, exec, Operands<Elements<T>>{{input.data}, {}}, paired_axes(input, input), names, exact_scratch<Exec, Real>,
      [&]<class Traversal>(const Traversal& traversal, const char* name, const char* reason) {
        using Kernel = ExactSum<Exec, Traversal, Real, Out>;
        const Index wave = resident_teams<Kernel>(exec, {.scratch = Kernel::scratch});
        const Index needed = ceil_div(traversal.tiles(), Kernel::Columns::capacity / Traversal::tile);
        const Index teams = larger<Index>(smaller(traversal.tiles(), round_up(needed, wave)), 1);
        const Workspace<std::byte, Exec> workspace(exec, 0);
        const double bytes = bytes_in<T>(input.size()) + bytes_in<Real>(1);
        run(call, exec, {name, reason, {Traversal::tile}, bytes, bytes}, {.teams = teams, .scratch = Kernel::scratch},
            Kernel{traversal, workspace.template zeroed<ExactTotals<Real>>(), result});
      });
}

} // namespace detail

/// The true sum of all elements, rounded once to nearest: the same bits on every back end, for any order
/// and thread count. Halves give a float. It waits.
template <ExecutionSpace Exec, View X> auto exact_sum(const Exec& exec, const X& x, const Options& options = {}) {
  return detail::await_value<detail::Computed<detail::Element<X>>>(
      {"exact_sum", options}, exec,
      [&](const auto& call, auto* result) { detail::sum_exactly(call, exec, x, result); });
}

/// The same into a rank-0 view, without waiting.
template <ExecutionSpace Exec, View X, View Out>
void exact_sum(const Exec& exec, const X& x, const Out& result, const Options& options = {}) {
  const detail::Call call("exact_sum", options);
  detail::sum_exactly(call, exec, x, detail::checked_result<Exec>(call, result, x));
}

} // namespace cobble
