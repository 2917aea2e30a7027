#pragma once

#include <cobble/backend/cuda/memory.hpp>
#include <cobble/reduce/traversal.hpp>

namespace cobble::detail {

template <class Source, class Start>
Declined traverse_tuned(const Kokkos::Cuda& /*exec*/, const TraversalParams<Source, Start>& params) {
  using Streaming = ContiguousTraversal<Kokkos::Cuda, Source, StreamingLoads>;
  if (!Streaming::takes(params.source, params.axes)) return "the CUDA kernel reads one aligned stretch";
  params.start(Streaming{params.source, params.axes.size()}, params.names.cuda,
               "contiguous, so read by wide loads that bypass L1");
  return nullptr;
}

} // namespace cobble::detail
