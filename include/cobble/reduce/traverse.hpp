#pragma once

// Chooses the traversal of a whole-view reduction.

#include <cobble/reduce/traversal.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/reduce/cuda/traversal.hpp>
#endif

namespace cobble::detail {

template <CpuSpace Exec, class Source, class Start>
void traverse_tuned(const Call& /*call*/, const Exec& /*exec*/, const TraversalParams<Source, Start>& params) {
  params.start(HostTraversal<Exec, Source>(params.source, params.axes), params.names.host, "host space");
}

template <GpuSpace Exec, class Source, class Start>
void traverse_tuned(const Call& call, const Exec& exec, const TraversalParams<Source, Start>& params) {
  traverse_portably(call, exec, params);
}

template <class Exec, class Source, class Start>
void traverse(const Call& call, const Exec& exec, const Source& source, const Axes& axes, const KernelNames& names,
              Start start) {
  const TraversalParams<Source, Start> params{source, simplified(axes, &Offsets::x), names, start};
  if (call.path == Path::portable) {
    traverse_portably(call, exec, params);
  } else {
    traverse_tuned(call, exec, params);
  }
}

} // namespace cobble::detail
