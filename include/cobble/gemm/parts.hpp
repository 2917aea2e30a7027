#pragma once

// Cuts a product into pieces. Where a small C would leave the device idle, or k is long, k is cut too, and the
// parts' sums are added afterwards in a fixed order.

#include <cobble/gemm/join.hpp>
#include <cobble/model/tuning/gemm_plan.hpp>

#include <cstddef>
#include <utility>

namespace cobble::detail {

/// A running sum's error grows with its length, so k is cut in parts of `longest` terms, which are added as a tree.
/// For a large C they are longer, which keeps their sums to a small share of the operands' size.
template <class Job> Index parts_for_accuracy(const Job& job, Index longest) {
  using Total = typename Job::Total;
  if (!std::same_as<decltype(job.ring.add), Sum> || std::integral<Total>) return 1;
  constexpr Index operands_over_sums = 64;
  return ceil_div(job.k(), std::max(longest, operands_over_sums * std::min(job.m(), job.n())));
}

/// Calls `start(job)`, which launches the kernel, with the job cut for `tile` and in about `parts` parts.
template <class Exec, class Job, class Start>
void in_pieces(const Exec& exec, Job job, const model::GemmTile& tile, Index parts, Start start) {
  job.pieces = GemmPieces(job.problem(), tile, parts);
  if (job.pieces.parts() == 1) return start(job);
  const Workspace<typename Job::Total, Exec> partial(exec, job.batches * job.pieces.parts() * job.m() * job.n());
  job.out.partial = partial.data();
  job.out.parts = job.pieces.parts();
  start(job);
  if (job.out.parts > parts_for_a_thread) return join_parts<1>(exec, job);
  join_parts<4>(exec, job);
}

/// Calls `start.operator()<I>(job)`, cut for the I among the compiled `Table::tiles` that the model chooses.
template <class Table, class Exec, class Job, class Start>
void with_plan(const Exec& exec, const Job& job, Start start) {
  const model::GemmPlan plan = model::plan_gemm(Traits<Exec>::device(exec), job.problem(), Table::tiles);
  // Each part of a GPU's product fills a pipeline, and a second kernel adds them.
  const Index parts = std::max(plan.parts, parts_for_accuracy(job, GpuSpace<Exec> ? 8192 : 256));
  in_pieces(exec, job, Table::tiles[plan.tile], parts, [&](const Job& cut) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      ((I == plan.tile ? start.template operator()<I>(cut) : void()), ...);
    }(std::make_index_sequence<std::size(Table::tiles)>{});
  });
}

} // namespace cobble::detail
