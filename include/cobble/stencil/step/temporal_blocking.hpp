#pragma once

// Temporal blocking: makes a stencil's steps in several passes over memory, and reports them as one call.

#include <cobble/backend/workspace.hpp>
#include <cobble/model/bounds/lower_bounds.hpp>
#include <cobble/stencil/step/params.hpp>

#include <optional>
#include <string>

namespace cobble::detail {

template <class Params> Report report_of_passes(Report total, const Params& whole, Index steps, Index passes) {
  using T = typename Params::T;
  model::StencilProblem problem{{}, steps, Params::radius};
  for (int i = 0; i < 3; ++i)
    if (Params::axis_of(i) >= 0) problem.extents.push_back(whole.out.extent[i]);
  // Where the output is smaller, the cells beyond it along each axis are read too.
  double beyond = 0;
  for (int i = 0; i < 3; ++i)
    beyond += bytes_in<T>(whole.out.size() / whole.out.extent[i] * (whole.in.extent[i] - whole.out.extent[i]));
  const auto bound = [&](Index bytes) {
    const Index words = std::max<Index>(bytes / bytes_of<T>, 2 * Params::rank * Params::radius + 2);
    return std::max(model::stencil_bound(problem, words) * bytes_in<T>(1), 2 * bytes_in<T>(whole.out.size()) + beyond);
  };
  total.reason += join(total.reason.empty() ? "" : "; ", steps, steps == 1 ? " step in " : " steps in ", passes,
                       passes == 1 ? " trip" : " trips", " to memory");
  total.bound_bytes = bound(total.fast_bytes);
  total.memory_bound_bytes = bound(total.memory_fast_bytes);
  return total;
}

/// Calls `pass(call, params)` until `steps` are made, at most `depth` at a time. The passes take turns between
/// temporary memory and, if it has room for the whole domain, the output.
template <class Exec, class Params, class Pass>
void in_time_blocks(const Call& call, const Exec& exec, const Params& whole, Index steps, int depth, Pass pass) {
  using T = typename Params::T;
  const Index passes = std::max<Index>(ceil_div(steps, depth), 1);
  std::optional<Workspace<T, Exec>> memory[2];
  Field<T> buffers[2] = {whole.out, {}};
  const auto take = [&](int i) {
    buffers[i] = dense_field(memory[i].emplace(exec, whole.in.size()).data(), whole.in.extent);
  };
  if (passes > 1) take(1);
  if (passes > 2 && whole.out.size() != whole.in.size()) take(0);

  Report total;
  Params params = whole;
  for (Index left = passes - 1; left >= 0; --left) {
    params.steps = static_cast<int>(std::min<Index>(steps - (passes - 1 - left) * depth, depth));
    params.out = left == 0 ? whole.out : buffers[left % 2];
    for (int i = 0; i < 3; ++i) params.dropped[i] = left == 0 ? whole.dropped[i] : 0;
    pass(call.adding_to(total), params);
    params.in = read_only(params.out);
  }
  if (call.wants_report()) call.publish(report_of_passes(std::move(total), whole, steps, passes));
}

} // namespace cobble::detail
