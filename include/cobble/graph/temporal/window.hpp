#pragma once

// A query's window, from its text to a range of ranks around each rank.

#include <cobble/graph/pattern/query.hpp>
#include <cobble/graph/storage/column.hpp>
#include <cobble/graph/storage/decimal.hpp>
#include <cobble/graph/temporal/row_lists.hpp>

namespace cobble::graph::detail {

struct TimeWindow {
  /// For two keys of the times in order.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool spans(std::int64_t earlier, std::int64_t later) const {
    if (is_real) return earlier == later || times.number_in(later) - times.number_in(earlier) <= real_length;
    return static_cast<std::uint64_t>(later) - static_cast<std::uint64_t>(earlier) <= length;
  }

  std::uint64_t length = 0; ///< In the unit of the keys.
  bool is_real = false;
  double real_length = 0;
  Column times = {};
};

/// Nothing if there is no limit.
inline std::optional<TimeWindow> window_of(const char* call, const Tables& tables, const Duration& within) {
  std::string_view rest = trimmed(within.text());
  if (within.text().empty()) return std::nullopt;
  if (tables.time < 0) fail(call, "a window needs times, but the graph has none");
  const TableColumn& times = tables.rows[static_cast<std::size_t>(tables.time)];
  const std::optional<Decimal> number = take_decimal(rest);
  const std::optional<Decimal> unit = take_time_unit(rest);
  const std::string window = "the window " + in_quotes(within.text());
  if (!number || number->digits < 0 || !rest.empty())
    fail(call, window, " must be a number from 0, which for dates has a unit, as in 90s, 15m, 12h, 7d or 2w");
  if (unit && times.kind != CellKind::date && times.size > 0)
    fail(call, window,
         " has a unit, but the times are plain numbers; give it in their own unit, or if they are "
         "seconds since 1970, read them with the time format %s");
  if (!unit && times.kind == CellKind::date && number->digits != 0)
    fail(call, window, " needs a unit, as in 90s, 15m, 12h or 7d, since the times are dates");

  Decimal length = *number * unit.value_or(Decimal{1});
  const double real_length = length.real();
  for (length.is_exact = true; length.exponent < -times.decimals; ++length.exponent) length.digits /= 10;
  const std::optional<std::int64_t> units = length.in_units(times.decimals);
  return TimeWindow{units ? static_cast<std::uint64_t>(*units) : ~std::uint64_t{0}, times.is_real, real_length,
                    Column(times)};
}

/// Finds the ranges of a run of ranks. Neighbouring ranks have nearly the same, so each search starts from the last.
struct FindRanksWithin {
  KOKKOS_FUNCTION void operator()(Index item) const {
    const Index start = item * run;
    Index first =
        start - galloping_point(start, [&](Index i) { return window.spans(times[start - 1 - i], times[start]); });
    Index end = start;
    for (Index rank = start; rank < smaller(start + run, count); ++rank) {
      first += galloping_point(rank - first, [&](Index i) { return !window.spans(times[first + i], times[rank]); });
      end += galloping_point(count - end, [&](Index i) { return window.spans(times[rank], times[end + i]); });
      ranges[rank] = {static_cast<Rank>(first), static_cast<Rank>(end)};
    }
  }

  const std::int64_t* times;
  Index count;
  TimeWindow window;
  RankRange* ranges;
  Index run;
};

/// For each of the rising times, the ranks of those that are at most the window before or after it. It waits.
template <class Exec, View Times>
Array<RankRange, Exec> ranks_within(const Exec& exec, const Times& times, const TimeWindow& window) {
  const auto count = static_cast<Index>(times.size());
  constexpr Index run = GpuSpace<Exec> ? 4 : 16; // A GPU's lanes should stay close together.
  const auto ranges = new_array<RankRange>(exec, count);
  for_each_item(exec, "cobble::graph::find_windows", ceil_div(count, run),
                FindRanksWithin{times.data(), count, window, ranges.data(), run});
  fence(exec, "cobble::graph::find_windows");
  return ranges;
}

} // namespace cobble::graph::detail
