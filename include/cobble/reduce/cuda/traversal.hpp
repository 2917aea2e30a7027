#pragma once

#include <cobble/backend/cuda/memory.hpp>
#include <cobble/reduce/traversal.hpp>

namespace cobble::detail {

template <class Source, class Start>
void traverse_tuned(const Call& call, const Kokkos::Cuda& exec, const TraversalParams<Source, Start>& params) {
  using Streaming = ContiguousTraversal<Kokkos::Cuda, Source, StreamingLoads>;
  if (!Streaming::takes(params.source, params.axes)) return traverse_portably(call, exec, params);
  params.start(Streaming{params.source, params.axes.size()}, params.names.cuda,
               "contiguous, so read by wide loads that bypass L1");
}

} // namespace cobble::detail
