#pragma once

#include <cobble/gemm/host.hpp>
#include <cobble/gemm/options.hpp>
#include <cobble/gemm/portable.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/gemm/cuda/choose.hpp>
#endif

namespace cobble::detail {

/// A back end with tuned kernels overloads this. It returns why it ran none, or nothing if it did.
template <class Exec, class Params>
const char* gemm_tuned(const Call& call, const Exec& exec, const Params& params, Precision precision) {
  if constexpr (CpuSpace<Exec>) {
    gemm_on_host(call, exec, params, remark_on_full(precision));
    return nullptr;
  } else {
    return call.why_portable();
  }
}

template <class Exec, class Params>
void multiply(const Call& call, const Exec& exec, const Params& params, Precision precision) {
  if (params.batches * params.m() * params.n() == 0) return call.publish_no_kernel("the output is empty");
  const char* const why_portable =
      call.path == Path::portable ? call.why_portable() : gemm_tuned(call, exec, params, precision);
  if (why_portable != nullptr) gemm_portably(call, exec, params, why_portable, remark_on_full(precision));
}

} // namespace cobble::detail
