#pragma once

// Chooses the traversal of a whole-view reduction.

#include <cobble/reduce/traversal.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/reduce/cuda/traversal.hpp>
#endif

namespace cobble::detail {

template <CpuSpace Exec, class Source, class Start>
void traverse_tuned(const Call& /*call*/, const Exec& /*exec*/, const TraversalJob<Source, Start>& job) {
  job.start(HostTraversal<Exec, Source>(job.source, job.axes), job.names.host, "host space");
}

template <GpuSpace Exec, class Source, class Start>
void traverse_tuned(const Call& call, const Exec& exec, const TraversalJob<Source, Start>& job) {
  traverse_portably(call, exec, job);
}

template <class Exec, class Source, class Start>
void traverse(const Call& call, const Exec& exec, const Source& source, const Axes& axes, const KernelNames& names,
              Start start) {
  const TraversalJob<Source, Start> job{source, simplified(axes, &Offsets::x), names, start};
  if (call.path == Path::portable) {
    traverse_portably(call, exec, job);
  } else {
    traverse_tuned(call, exec, job);
  }
}

} // namespace cobble::detail
