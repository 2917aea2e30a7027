#pragma once

#include <cobble/gemm/host/choose.hpp>
#include <cobble/gemm/options.hpp>
#include <cobble/gemm/portable.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/gemm/cuda/choose.hpp>
#endif

namespace cobble::detail {

template <class Exec, class Params>
Declined gemm_tuned(const Call& call, const Exec& exec, const Params& params, Precision precision) {
  if constexpr (CpuSpace<Exec>) {
    gemm_on_host(call, exec, params, remark_on_full(precision));
    return nullptr;
  } else {
    return no_tuned_kernel;
  }
}

template <class Exec, class Params>
void multiply(const Call& call, const Exec& exec, const Params& params, Precision precision) {
  if (params.batches * params.m() * params.n() == 0) return call.publish_no_kernel("the output is empty");
  if (const Declined why = call.try_tuned([&] { return gemm_tuned(call, exec, params, precision); }))
    gemm_portably(call, exec, params, why, remark_on_full(precision));
}

} // namespace cobble::detail
