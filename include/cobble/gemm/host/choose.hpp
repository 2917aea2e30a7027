#pragma once

// Chooses the host's kernel for a product.

#include <cobble/gemm/host/packed.hpp>
#include <cobble/gemm/host/thin.hpp>
#include <cobble/gemm/host/tiny.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// The micro-kernel broadcasts A from anywhere, but its vectors of B need packing and a long side.
template <class Params> bool packs_better_transposed(const Params& params) {
  if (params.k() < 2 * std::min(params.m(), params.n())) return false; // Writing C across its rows would cost more.
  return params.m() < params.n() ? !is_row_major(params.b.first) : params.n() < 8 && !is_row_major(params.a.first);
}

template <CpuSpace Exec, class Params>
void gemm_on_host(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  constexpr Index tiny_product = 200;
  constexpr Index tiny_lone_product = 600; // It pays for planning alone.
  const Index terms = params.m() * params.n() * std::min(params.k(), tiny_lone_product + 1);
  if (terms > 0 && params.k() <= longest_host_sum && terms <= (params.batches > 1 ? tiny_product : tiny_lone_product))
    return tiny_gemm_on_host(call, exec, params, remark);
  if (terms > 0 && std::min(params.m(), params.n()) <= most_thin_host_rows)
    return thin_gemm_on_host(call, exec, params.transposed_if(params.n() < params.m()), remark);
  if constexpr (Commutes<decltype(params.ring)>) {
    packed_gemm_on_host(call, exec, params.transposed_if(packs_better_transposed(params)), remark);
  } else {
    packed_gemm_on_host(call, exec, params, remark);
  }
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
