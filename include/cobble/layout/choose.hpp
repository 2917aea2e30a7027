#pragma once

// Chooses the kernel for a change of layout.

#include <cobble/layout/direct.hpp>
#include <cobble/layout/host.hpp>
#include <cobble/layout/tiled.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/layout/cuda/transpose.hpp>
#endif

namespace cobble::detail {

template <ExecutionSpace Exec, class From, class To>
void transpose_tuned(const Call& call, const Exec& exec, const CopyJob<From, To>& job) {
  transpose_portably(call, exec, job, call.why_portable());
}

template <class Exec, class From, class To>
void copy_with_teams(const Call& call, const Exec& exec, const CopyJob<From, To>& job) {
  if (job.read_axis() != 0) {
    if (call.path == Path::portable) return transpose_portably(call, exec, job, call.why_portable());
    return transpose_tuned(call, exec, job);
  }
  if (WideCopy<Exec, From, To>::takes(job))
    return copy_directly<WideCopy<Exec, From, To>>(call, exec, job, "the fastest axes agree and rows are aligned");
  copy_directly<DirectCopy<Exec, From, To, 1>>(call, exec, job, "the fastest axes agree, but wide loads do not fit");
}

/// `to(i...) = from(i...)`, for views that have been checked.
template <class Exec, class From, class To, int Rank>
void copy_elements(const Call& call, const Exec& exec, const Strided<const From, Rank>& from,
                   const Strided<To, Rank>& to) {
  static_assert(ConvertsTo<From, To>, "cobble: the input's elements cannot be converted to the output's");
  if (to.size() == 0) return call.publish_no_kernel("the views are empty");
  const CopyJob<From, To> job{from.data, to.data, simplified(paired_axes(from, to), &Offsets::y)};
  if constexpr (CpuSpace<Exec>) {
    if (call.path != Path::portable) return copy_on_host(call, exec, job);
  }
  copy_with_teams(call, exec, job);
}

} // namespace cobble::detail
