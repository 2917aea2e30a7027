#pragma once

// The shapes that a portable kernel takes before any kernel of tiles is considered, tuned ones too.

#include <cobble/gemm/direct.hpp>
#include <cobble/gemm/shallow.hpp>
#include <cobble/gemm/staged.hpp>

namespace cobble::detail {

/// What the kernels have to say of a product. The first of them that suits it takes it.
template <class Exec, class Params> struct SpecialShape {
  SpecialShape(const Exec& exec, const Params& params) {
    if constexpr (HasStagedKernel<Exec, Params>) share = staged_share<Exec>(params);
    // The staged kernel gives a team several products of few rows.
    is_shallow = suits_shallow_kernel(exec, params) && !(share && params.m() < 64);
    if (is_batch_of_tiny_matrices<Exec>(params) || is_batch_of_short_vectors<Exec>(params)) {
      direct_reason = tiny_batch_reason;
    } else if (!share && is_small_product(exec, params)) {
      direct_reason = small_product_reason;
    }
  }

  bool is_shallow;
  std::optional<std::conditional_t<HasStagedKernel<Exec, Params>, StagedShare<Exec, typename Params::Factor>, bool>>
      share;
  const char* direct_reason = nullptr;
};

} // namespace cobble::detail
