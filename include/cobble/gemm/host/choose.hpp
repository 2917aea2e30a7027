#pragma once

// Chooses the host's kernel for a product.

#include <cobble/gemm/host/packed.hpp>
#include <cobble/gemm/host/shallow.hpp>
#include <cobble/gemm/host/small.hpp>
#include <cobble/gemm/host/thin.hpp>
#include <cobble/gemm/host/tiny.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// The micro-kernel broadcasts A from anywhere, but its vectors of B need packing and a long side.
template <class Params> bool packs_better_transposed(const Params& params) {
  if (params.k() < 2 * std::min(params.m(), params.n())) return false; // Writing C across its rows would cost more.
  return params.m() < params.n() ? !is_row_major(params.b.first) : params.n() < 8 && !is_row_major(params.a.first);
}

/// Whether planning a product, or starting a team for each of a batch, would cost more than it could save.
template <class Params> bool is_tiny_on_host(const Params& params) {
  constexpr Index tiny_product = 200;
  constexpr Index tiny_lone_product = 600;
  if (params.k() > longest_host_sum) return false;
  const bool has_no_vectors = params.m() == 1 && params.n() < least_vector_loop && is_row_major(params.b.first);
  return has_no_vectors ||
         params.m() * params.n() <= (params.batches > 1 ? tiny_product : tiny_lone_product) / params.k();
}

/// For an m of at most n. Several rows gain from packing a wide B whose columns are too short for vectors.
template <class Params> bool is_thin_on_host(const Params& params) {
  constexpr Index wide = 64;
  const bool has_short_columns = !is_row_major(params.b.first) && params.k() < 2 * least_vector_loop;
  return params.m() <= (has_short_columns && params.n() >= wide ? 2 : most_thin_host_rows);
}

/// Whether vectors that are read in place beat packed strips, which are padded to wide ones, and plain loops.
template <class Params> bool has_small_b_on_host(const Params& params) {
  using T = typename Params::Total;
  constexpr Index short_k = 16;
  const Index k = params.k();
  const Index row_bytes = params.n() * bytes_of<T>;
  // Many rows of A would each need B from the first cache.
  const Index most_bytes = params.m() <= 2 * most_thin_host_rows ? 128 << 10 : 32 << 10;
  if (k <= few_at_once || k > longest_host_sum || row_bytes > most_bytes / k) return false;
  const bool repays_packing = params.m() > most_thin_host_rows && !is_tiny_on_host(params) &&
                              k <= std::max(short_k, 2 * std::min(params.m(), params.n()));
  if (params.b.first.stride[1] != 1 && !repays_packing) return false;
  const bool narrow_vectors_do = k <= short_k || params.m() <= 4096 / k;
  return row_bytes >= (narrow_vectors_do ? bytes_of<typename Simd<T>::Narrow> : simd_bytes);
}

template <CpuSpace Exec, class Params>
void gemm_on_host(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  if (params.k() > 0) {
    if constexpr (HasSmallHostKernel<Params>) {
      if (has_small_b_on_host(params)) return small_gemm_on_host(call, exec, params, remark);
    }
    if (params.k() <= few_at_once && params.n() > few_at_once && params.out.c.first.stride[1] == 1)
      return shallow_gemm_on_host(call, exec, params, remark);
    if (is_tiny_on_host(params)) return tiny_gemm_on_host(call, exec, params, remark);
    if (const auto flat = params.transposed_if(params.n() < params.m()); is_thin_on_host(flat))
      return thin_gemm_on_host(call, exec, flat, remark);
  }
  if constexpr (Commutes<decltype(params.ring)>) {
    packed_gemm_on_host(call, exec, params.transposed_if(packs_better_transposed(params)), remark);
  } else {
    packed_gemm_on_host(call, exec, params, remark);
  }
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
