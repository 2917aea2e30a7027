#pragma once

// Makes a stencil's steps in several trips to memory, and reports them as one call.

#include <cobble/backend/workspace.hpp>
#include <cobble/model/bounds/lower_bounds.hpp>
#include <cobble/stencil/step/job.hpp>

#include <optional>
#include <string>

namespace cobble::detail {

template <class Job> Report report_of_trips(Report total, const Job& whole, Index steps, Index trips) {
  using T = typename Job::T;
  model::StencilProblem problem{{}, steps, Job::radius};
  for (int i = 0; i < 3; ++i)
    if (Job::axis_of(i) >= 0) problem.extents.push_back(whole.out.extent[i]);
  // Where the output is smaller, the cells beyond it along each axis are read too.
  double beyond = 0;
  for (int i = 0; i < 3; ++i)
    beyond += bytes_in<T>(whole.out.size() / whole.out.extent[i] * (whole.in.extent[i] - whole.out.extent[i]));
  const auto bound = [&](Index bytes) {
    const Index words = std::max<Index>(bytes / bytes_of<T>, 2 * Job::rank * Job::radius + 2);
    return std::max(model::stencil_bound(problem, words) * bytes_in<T>(1), 2 * bytes_in<T>(whole.out.size()) + beyond);
  };
  total.reason += join(total.reason.empty() ? "" : "; ", steps, steps == 1 ? " step in " : " steps in ", trips,
                       trips == 1 ? " trip" : " trips", " to memory");
  total.bound_bytes = bound(total.fast_bytes);
  total.memory_bound_bytes = bound(total.memory_fast_bytes);
  return total;
}

/// Calls `trip(call, job)` until `steps` are made, at most `depth` at a time. The trips take turns between
/// temporary memory and, if it has room for the whole domain, the output.
template <class Exec, class Job, class Trip>
void in_trips(const Call& call, const Exec& exec, const Job& whole, Index steps, int depth, Trip trip) {
  using T = typename Job::T;
  const Index trips = std::max<Index>(ceil_div(steps, depth), 1);
  std::optional<Workspace<T, Exec>> memory[2];
  Field<T> buffers[2] = {whole.out, {}};
  const auto take = [&](int i) {
    buffers[i] = dense_field(memory[i].emplace(exec, whole.in.size()).data(), whole.in.extent);
  };
  if (trips > 1) take(1);
  if (trips > 2 && whole.out.size() != whole.in.size()) take(0);

  Report total;
  Job job = whole;
  for (Index left = trips - 1; left >= 0; --left) {
    job.steps = static_cast<int>(std::min<Index>(steps - (trips - 1 - left) * depth, depth));
    job.out = left == 0 ? whole.out : buffers[left % 2];
    for (int i = 0; i < 3; ++i) job.dropped[i] = left == 0 ? whole.dropped[i] : 0;
    trip(call.adding_to(total), job);
    job.in = read_only(job.out);
  }
  if (call.wants_report()) call.publish(report_of_trips(std::move(total), whole, steps, trips));
}

} // namespace cobble::detail
