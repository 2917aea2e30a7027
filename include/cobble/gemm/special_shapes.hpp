#pragma once

// The shapes that a portable kernel takes before any kernel of tiles is considered, tuned ones too.

#include <cobble/gemm/direct.hpp>
#include <cobble/gemm/shallow.hpp>
#include <cobble/gemm/staged.hpp>

namespace cobble::detail {

/// What the kernels have to say of a product. The first of them that suits it takes it.
template <class Exec, class Params> struct SpecialShape {
  SpecialShape(const Exec& exec, const Params& params) {
    const bool is_thin = is_thin_and_short<Exec>(params);
    if constexpr (HasStagedKernel<Exec, Params>) {
      if (!is_thin || repays_staging(params)) share = staged_share_either_way<Exec>(params);
    }
    // The staged kernel gives a team several products of few rows.
    is_shallow = suits_shallow_kernel(exec, params) && !(share && params.m() < 64);
    if (is_batch_of_tiny_matrices<Exec>(params)) {
      direct_reason = tiny_batch_reason;
    } else if (is_small_product(exec, params)) {
      direct_reason = small_product_reason;
    } else if (is_thin) {
      direct_reason = thin_and_short_reason;
    }
  }

  bool is_shallow;
  std::optional<StagedShare<Exec, typename Params::Factor>> share;
  const char* direct_reason = nullptr;

private:
  /// Single loads keep memory busy with vectors of wide factors, and with two rows of the widest.
  static bool repays_staging(const Params& params) {
    constexpr Index bytes = bytes_of<typename Params::Factor>;
    return bytes < 4 || std::min(params.m(), params.n()) > ceil_div(bytes, 8);
  }
};

} // namespace cobble::detail
