#pragma once

// Split-K. Where a small C would leave the device idle, or k is long, k is cut too, and the
// splits' sums are added afterwards in a fixed order.

#include <cobble/gemm/split_k_reduce.hpp>
#include <cobble/model/tuning/gemm_plan.hpp>

#include <cstddef>
#include <utility>

namespace cobble::detail {

/// A running sum's error grows with its length, so k is cut in splits of `longest` terms, which are added as a tree.
/// For a large C they are longer, which keeps their sums to a small share of the operands' size.
template <class Params> Index splits_for_accuracy(const Params& params, Index longest) {
  using Total = typename Params::Total;
  if (!std::same_as<decltype(params.ring.add), Sum> || std::integral<Total>) return 1;
  constexpr Index operands_over_sums = 64;
  return ceil_div(params.k(), std::max(longest, operands_over_sums * std::min(params.m(), params.n())));
}

/// A host sums each block of so many terms from zero, so a split's running sum has only 32.
inline constexpr int longest_host_sum = 256;

template <class Params> Index host_splits_for_accuracy(const Params& params) {
  return splits_for_accuracy(params, Index{32} * longest_host_sum);
}

struct Splits {
  Index count = 1;
  bool by_last_team = false; ///< Whether the kernel's `join_if_last` adds them. See `waits_of_last_team`.
};

/// Calls `start(params)`, which launches the kernel, with the product cut for `tile` and in about `splits` splits.
template <class Exec, class Params, class Start>
void with_split_k(const Exec& exec, Params params, const model::GemmTile& tile, Splits splits, Start start) {
  params.scheduler = TileScheduler(params.problem(), tile, splits.count);
  if (params.scheduler.splits() == 1) return start(params);
  const Workspace<typename Params::Total, Exec> partial(exec, params.batches * params.scheduler.splits() * params.m() *
                                                                  params.n());
  params.out.partial = partial.data();
  params.out.splits = params.scheduler.splits();
  if (splits.by_last_team) params.out.tickets = partial.template zeroed<Index>();
  start(params);
  if (splits.by_last_team) return;
  if (params.out.splits > splits_for_a_thread) return reduce_splits<1>(exec, params);
  reduce_splits<4>(exec, params);
}

/// Calls `start.operator()<I>(params)`, cut for the I among the compiled `Table::tiles` that the model chooses.
template <class Table, class Exec, class Params, class Start>
void with_plan(const Exec& exec, const Params& params, Start start) {
  const model::GemmPlan plan = model::plan_gemm(Traits<Exec>::device(exec), params.problem(), Table::tiles);
  // Each split of a GPU's product fills a pipeline, and a second kernel adds them.
  const Index splits = std::max(plan.parts, splits_for_accuracy(params, GpuSpace<Exec> ? 8192 : longest_host_sum));
  with_split_k(exec, params, Table::tiles[plan.tile], {splits}, [&](const Params& cut) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      ((I == plan.tile ? start.template operator()<I>(cut) : void()), ...);
    }(std::make_index_sequence<std::size(Table::tiles)>{});
  });
}

} // namespace cobble::detail
