#pragma once

#include <cobble/backend/cuda/memory.hpp>
#include <cobble/reduce/traversal.hpp>

namespace cobble::detail {

template <class Source, class Start>
void traverse_tuned(const Call& call, const Kokkos::Cuda& exec, const TraversalJob<Source, Start>& job) {
  using Streaming = ContiguousTraversal<Kokkos::Cuda, Source, StreamingLoads>;
  if (!Streaming::takes(job.source, job.axes)) return traverse_portably(call, exec, job);
  job.start(Streaming{job.source, job.axes.size()}, job.names.cuda, "contiguous, so read by wide loads that bypass L1");
}

} // namespace cobble::detail
