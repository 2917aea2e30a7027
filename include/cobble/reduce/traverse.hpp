#pragma once

// Chooses the traversal of a whole-view reduction.

#include <cobble/reduce/host_traversal.hpp>
#include <cobble/reduce/traversal.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/reduce/cuda/traversal.hpp>
#endif

namespace cobble::detail {

template <class Exec, class Source, class Start>
Declined traverse_tuned(const Exec& /*exec*/, [[maybe_unused]] const TraversalParams<Source, Start>& params) {
  if constexpr (CpuSpace<Exec>) {
    if constexpr (!Source::is_one_view && std::is_trivially_copyable_v<typename Source::Second> &&
                  sizeof(typename Source::Second) <= 16) {
      using Crossed = HostCrossedTraversal<Exec, Source>;
      if (const auto tiles = Crossed::plan(params.axes)) {
        params.start(Crossed{params.source, *tiles}, params.names.host,
                     "host space, and the views' fastest axes differ");
        return nullptr;
      }
    }
    params.start(HostTraversal<Exec, Source>(params.source, params.axes), params.names.host, "host space");
    return nullptr;
  } else {
    return no_tuned_kernel;
  }
}

template <class Exec, class Source, class Start>
void traverse(const Call& call, const Exec& exec, const Source& source, const Axes& axes, const KernelNames& names,
              Index own_scratch, Start start) {
  const TraversalParams<Source, Start> params{source, simplified(axes, &Offsets::x), names, start, own_scratch};
  if (const Declined why = call.try_tuned([&] { return traverse_tuned(exec, params); }))
    traverse_portably(exec, params, why);
}

} // namespace cobble::detail
