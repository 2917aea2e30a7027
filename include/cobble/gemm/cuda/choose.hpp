#pragma once

#include <cobble/backend/cuda/architecture.hpp>
#include <cobble/gemm/cuda/mma.hpp>
#include <cobble/gemm/cuda/multistage.hpp>
#include <cobble/gemm/cuda/pack.hpp>
#include <cobble/gemm/cuda/real_form.hpp>
#include <cobble/gemm/cuda/small.hpp>
#include <cobble/gemm/options.hpp>
#include <cobble/gemm/special_shapes.hpp>
#include <cobble/gemm/thin.hpp>
#include <cobble/gemm/unaligned/kernel.hpp>

#ifdef COBBLE_ENABLE_HOPPER
#include <cobble/gemm/cuda/wgmma.hpp>
#endif

namespace cobble::detail {

/// The CUDA kernels count along k in bytes, and along the other axes in elements, with 32 bits.
template <class Params> bool fits_cuda_kernels(const Params& params) {
  return params.k() > 0 && params.k() >> 27 == 0 && std::max({params.m(), params.n(), params.batches}) >> 30 == 0;
}

template <class Format, class T> bool needs_packing(const Matrices<const T>& operand) {
  if (Format::needs_lines_along_k && !runs_along_rows(operand)) return true;
  return Format::converts || !(std::same_as<T, double> ? has_dense_lines(operand) : has_wide_lines(operand));
}

inline constexpr double cycles_for_two_launches = 27000;

/// About what `pack` and then the tensor cores would take over halves or bytes, as fitted on Hopper; 0 if they need no
/// packing.
template <class Params> double cycles_with_packing(const Kokkos::Cuda& exec, const Params& params) {
  using T = typename Params::Factor;
  const auto packed_bytes = [&](const Matrices<const T>& operand) {
    return needs_packing<PlainFormat<T>>(operand)
               ? bytes_in<T>(operand.first.size() * (operand.step == 0 ? 1 : params.batches))
               : 0;
  };
  const double bytes = packed_bytes(params.a) + packed_bytes(flipped(params.b));
  const double outputs = real(params.batches) * real(round_up(params.m(), 64) * round_up(params.n(), 64));
  const double of_output = bytes_in<T>(params.k()) / 4500 + (params.n() % 2 == 0 ? 0.36 : 0.5);
  return bytes == 0
             ? 0
             : cycles_for_two_launches + (bytes / 5.5 + outputs * of_output) / Traits<Kokkos::Cuda>::device(exec).units;
}

/// Ordinary instructions take longer to widen narrow factors than memory does to bring them.
template <class Params> bool is_bound_by_widening(const Params& params) {
  return params.k() >= 256 && std::max(params.m(), params.n()) * params.k() >= 1 << 24;
}

/// The layouts in which they beat the shallow kernel, as measured on Hopper.
template <class Params> bool is_shallow_for_tensor_cores(const Params& params) {
  using T = typename Params::Factor;
  const bool has_rows_of_b = is_row_major(params.b.first);
  if constexpr (HalfPrecision<T>) {
    return has_rows_of_b && params.k() > 4 && !needs_packing<PlainFormat<T>>(params.a) &&
           !needs_packing<PlainFormat<T>>(flipped(params.b));
  } else {
    return std::same_as<T, double> && params.k() == 16 && !has_rows_of_b;
  }
}

/// Of doubles, of which a warp takes a product.
template <class Params> bool is_tiny_batch_for_tensor_cores(const Params& params, bool can_be_staged) {
  const Index shorter = std::min(params.m(), params.n());
  const bool has_vectors = shorter == 1 || (shorter <= 2 && params.k() > 128); // Most of each block would be empty.
  return is_batch_of_tiny_matrices<Kokkos::Cuda>(params) && !params.interleaved() && !has_vectors &&
         (shorter >= 8 || !can_be_staged);
}

/// Runs the kernel that reads halves or bytes where they are, if that should beat the thin one or those with large
/// tiles.
template <class Params>
bool try_without_packing(const Call& call, const Kokkos::Cuda& exec, const Params& params, bool is_thin,
                         const char* remark) {
  using T = typename Params::Factor;
  const auto within = [&](double cycles) {
    return try_unaligned_gemm<std::conditional_t<sizeof(T) == 1, NarrowMma<T>, void>>(call, exec, params, remark,
                                                                                      cycles);
  };
  const Index shorter = std::min(params.m(), params.n());
  if (is_thin) return shorter > 2 && params.k() > 64 && within(std::numeric_limits<double>::infinity());
  // Large tiles would need a second launch for their splits, or stay mostly empty.
  const double rival = std::max(cycles_with_packing(exec, params), shorter <= 32 ? cycles_for_two_launches : 0);
  return rival > 0 && within(rival);
}

template <class Format, class Params>
void gemm_on_tensor_cores(const Call& call, const Kokkos::Cuda& exec, const Params& params, std::string reason) {
  constexpr bool doubles = std::same_as<typename Params::Factor, double>;
  const bool pack_a = needs_packing<Format>(params.a);
  const bool pack_b = needs_packing<Format>(flipped(params.b));
  if (call.wants_report() && (pack_a || pack_b))
    reason += pack_a && pack_b ? "; both operands packed" : "; one operand packed";
  with_packed<Format>(exec, params, pack_a, pack_b, [&](const Params& packed) {
#ifdef COBBLE_ENABLE_HOPPER
    if constexpr (!doubles) {
      if (compiled_architecture<Params>(exec).has_wgmma)
        return gemm_by_wgmma<Format>(call, exec, packed, reason.c_str());
    }
#endif
    const bool could_be_faster = !doubles && exec.cuda_device_prop().major == 9;
    gemm_by_mma<Format>(call, exec, packed, reason.c_str(),
                        could_be_faster ? "; wgmma needs cobble_enable_hopper()" : "");
  });
}

template <class Params>
void gemm_in_precision(const Call& call, const Kokkos::Cuda& exec, const Params& params, Precision precision) {
  // Below this a float product's own error is the smaller, and splitting the operands costs more than it saves.
  constexpr Index least_split_depth = 512;
  if (precision == Precision::full) return gemm_of_floats(call, exec, params, "");
  if (compiled_architecture<Params>(exec).version < 80)
    return gemm_of_floats(call, exec, params, "; full precision, as tf32 needs sm_80");
  if (precision == Precision::tf32) return gemm_on_tensor_cores<Tf32Format>(call, exec, params, "tf32");
  if (params.k() < least_split_depth)
    return gemm_of_floats(call, exec, params, "; full precision, as k is too short to split");
  gemm_on_tensor_cores<SplitFormat>(call, exec, params, "split floats");
}

template <class Params>
concept HasByteFactors = Integer<typename Params::Factor> && sizeof(typename Params::Factor) == 1 &&
                         std::same_as<typename Params::Total, int>;

/// Their copies take whole elements, which Kokkos aligns unless it was built not to.
template <class Params>
concept HasComplexFactors =
    is_complex<typename Params::Factor> && alignof(typename Params::Factor) == sizeof(typename Params::Factor);

template <class Params>
concept HasCudaKernel =
    Params::ordinary && (std::floating_point<typename Params::Factor> || HalfPrecision<typename Params::Factor> ||
                         HasByteFactors<Params> || HasComplexFactors<Params>);

template <class Params>
void gemm_in_real_form(const Call& call, const Kokkos::Cuda& exec, const Params& params, Precision precision) {
  with_real_form(exec, params, [&]<class Real>(const Real& real) {
    if constexpr (std::same_as<typename Real::Factor, double>) {
      gemm_on_tensor_cores<PlainFormat<double>>(call, exec, real, "double; complex, in real form");
    } else {
      gemm_of_floats(call, exec, real,
                     precision == Precision::full ? "; complex, in real form"
                                                  : "; complex, in real form and full precision");
    }
  });
}

template <class Params>
void gemm_by_tiles(const Call& call, const Kokkos::Cuda& exec, const Params& params, Precision precision) {
  using T = typename Params::Factor;
  if constexpr (std::same_as<T, float>) {
    gemm_in_precision(call, exec, params, precision);
  } else if constexpr (is_complex<T>) {
    if constexpr (HasRealForm<Params>) {
      if (suits_real_form(params)) return gemm_in_real_form(call, exec, params, precision);
    }
    gemm_of_complex(call, exec, params, remark_on_full(precision));
  } else {
    gemm_on_tensor_cores<PlainFormat<T>>(call, exec, params,
                                         sizeof(T) == 8   ? "double"
                                         : sizeof(T) == 2 ? "16-bit factors"
                                                          : "8-bit factors");
  }
}

template <HasCudaKernel Params>
Declined gemm_tuned(const Call& call, const Kokkos::Cuda& exec, const Params& params, Precision precision) {
  using T = typename Params::Factor;
  constexpr bool needs_tensor_cores = !std::same_as<T, float> && !std::same_as<T, Kokkos::complex<float>>;
  if (!fits_cuda_kernels(params)) return "the CUDA kernels take k from 1 to 2^27, and other extents below 2^30";
  if (needs_tensor_cores && compiled_architecture<Params>(exec).version < 80) return "the CUDA kernel needs sm_80";
  const SpecialShape special(exec, params);
  if (special.is_shallow && !is_shallow_for_tensor_cores(params)) return shallow_reason;
  if constexpr (std::same_as<T, double>) {
    if (is_tiny_batch_for_tensor_cores(params, special.share.has_value())) {
      gemm_of_small_doubles(call, exec, params, remark_on_full(precision));
      return nullptr;
    }
  }
  if (special.share) return staged_reason;
  if (special.direct_reason != nullptr) return special.direct_reason;
  using Part = std::conditional_t<std::same_as<T, Kokkos::complex<double>>, double, T>;
  bool is_thin = suits_thin_kernel<Kokkos::Cuda, Part>(params);
  if constexpr (sizeof(T) <= 2) {
    is_thin = is_thin && !(is_bound_by_widening(params) && !needs_packing<PlainFormat<T>>(longer_operand(params)));
    if (try_without_packing(call, exec, params, is_thin, remark_on_full(precision))) return nullptr;
  }
  if (is_thin) return "the output has few rows or columns";
  gemm_by_tiles(call, exec, params, precision);
  return nullptr;
}

} // namespace cobble::detail
