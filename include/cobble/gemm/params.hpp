#pragma once

#include <cobble/gemm/output.hpp>
#include <cobble/model/bounds/lower_bounds.hpp>
#include <cobble/team/run.hpp>

#include <limits>
#include <string>

namespace cobble::detail {

template <class T> bool starts_cache_lines(const Matrix<T>& matrix) {
  constexpr Index line = 128;
  return reinterpret_cast<std::uintptr_t>(matrix.data) % line == 0 &&
         std::max(matrix.stride[0], matrix.stride[1]) * bytes_of<T> % line == 0;
}

/// A batch of products of T in the semiring Ring.
template <class T, class Ring, class Output> struct GemmParams {
  using Factor = T;
  using Total = typename Output::Total;
  static constexpr bool ordinary = Ordinary<Ring>;
  static constexpr bool has_no_users_data = reads_no_memory<Ring> && !Output::has_epilogue;

  [[nodiscard]] KOKKOS_FUNCTION Index m() const { return a.rows(); }
  [[nodiscard]] KOKKOS_FUNCTION Index n() const { return b.cols(); }
  [[nodiscard]] KOKKOS_FUNCTION Index k() const { return a.cols(); }
  [[nodiscard]] model::GemmProblem problem() const {
    return {m(), n(), k(), sizeof(T), batches, starts_cache_lines(a.first) && starts_cache_lines(b.first)};
  }
  /// Whether the batch is the fastest axis. A C of single elements does not tell.
  [[nodiscard]] bool interleaved() const {
    return m() * n() > 1 ? out.c.interleaved() : a.interleaved() || b.interleaved();
  }
  [[nodiscard]] KOKKOS_FUNCTION Total zero() const { return identity_of<Total>(ring.add); }

  /// The same products, turned if that makes C's rows its fastest axis.
  [[nodiscard]] GemmParams oriented() const {
    if constexpr (Commutes<Ring>) return transposed_if(!is_row_major(out.c.first));
    return *this;
  }

  /// The same products as `C^T = B^T A^T` if `turns`.
  [[nodiscard]] auto transposed_if(bool turns) const {
    const auto with = [&]<class Other>(const Other& other) -> GemmParams<T, Other, Output> {
      if (!turns) return {a, b, batches, other, out};
      return {flipped(b), flipped(a), batches, other, {flipped(out.c), out.finish.transposed()}};
    };
    if constexpr (Commutes<Ring>) {
      return with(ring);
    } else {
      return with(Semiring{ring.add, InEitherOrder<decltype(ring.multiply)>{ring.multiply, turns}});
    }
  }

  /// The rows of B that a work tile needs.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Matrix<const T> rows_of_b(const WorkTile& work) const {
    return split_of(b[work.batch], work);
  }

  /// The columns of A that a work tile needs, as rows: then both operands have k down their rows.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Matrix<const T> columns_of_a(const WorkTile& work) const {
    return split_of(flipped(a[work.batch]), work);
  }

  Matrices<const T> a;
  Matrices<const T> b;
  Index batches;
  Ring ring;
  Output out;
  TileScheduler scheduler = {}; ///< Set once the tile is chosen.
  Index given_k = 0;            ///< Where packing changed it.
  Index packing_bytes = 0;      ///< Not a double: one in a kernel's arguments bars it from GPUs that have none.

private:
  KOKKOS_FORCEINLINE_FUNCTION static Matrix<const T> split_of(Matrix<const T> operand, const WorkTile& work) {
    operand.data += work.first_k * operand.stride[0];
    operand.extent[0] = work.depth;
    return operand;
  }
};

inline constexpr int most_thin_rows = 8;
/// Up to this k, a thin product's time goes on starting and ending its sums.
inline constexpr Index short_thin_k = 64;

/// With k along its rows.
template <class Params> auto longer_operand(const Params& params) {
  return params.m() > params.n() ? params.a : flipped(params.b);
}

/// A kernel's name in the report, and why it was chosen.
struct GemmChoice {
  const char* kernel;
  const char* reason;
  const char* remark = "";
};

/// For a kernel of which `together` tiles run at once.
template <class Params>
void count_traffic(const model::Device& device, const Params& params, const model::GemmTile& tile, Index together,
                   Choice& entry) {
  constexpr Index word_bytes = bytes_of<typename Params::Factor>;
  // The model counts C's words as if they were the operands'.
  const Index outputs = params.batches * params.m() * params.n();
  const double written = bytes_in<typename decltype(params.out)::Element>(outputs);
  const auto in_bytes = [&](double words) { return (words - real(outputs)) * real(word_bytes) + written; };
  const double reread = params.out.finish.reads_c() ? written : 0;
  const double partial_sums =
      params.scheduler.splits() > 1 ? 2 * bytes_in<typename Params::Total>(outputs * params.scheduler.splits()) : 0;
  const double beside = reread + real(params.packing_bytes) + partial_sums;
  // Each team of a cluster receives what the cluster reads once.
  const Index team_rows = tile.rows / tile.cluster;
  const Index team_words = tile.fast_words() / tile.cluster;
  entry.traffic_bytes = in_bytes(model::gemm_traffic(params.problem(), team_rows, tile.cols)) + beside;

  // Products that share an operand are one larger product.
  const Index taller = params.b.step == 0 && params.a.step != 0 ? params.batches : 1;
  const Index wider = params.a.step == 0 && params.b.step != 0 ? params.batches : 1;
  const model::GemmProblem joined{taller * params.m(), wider * params.n(), params.k(), word_bytes,
                                  params.batches / taller / wider};
  // Halves of a GPU's last cache each keep a copy of what both use.
  entry.memory_traffic_bytes =
      in_bytes(model::gemm_memory_traffic(joined, tile.rows, tile.cols, together, device.last_cache / 2 / word_bytes)) +
      beside;

  const auto bound = [&](Index fast_words) {
    const Index k = params.given_k > 0 ? params.given_k : params.k();
    const auto least = [&](Index words) {
      return in_bytes(real(joined.batches) * model::matmul_bound(joined.m, joined.n, k, words));
    };
    return std::max(least(fast_words), least(std::numeric_limits<Index>::max()) + reread);
  };
  entry.fast_bytes = team_words * word_bytes + team_rows * tile.cols * (bytes_of<typename Params::Total> - word_bytes);
  entry.bound_bytes = bound(team_words);
  entry.memory_bound_bytes = bound(std::max(device.fast_bytes() / word_bytes, tile.fast_words()));
}

/// Launches a kernel that has the member `params`, and reports it.
template <class Exec, class Kernel>
void run_gemm(const Call& call, const Exec& exec, const GemmChoice& choice, const model::GemmTile& tile,
              const Launch& shape, const Kernel& kernel) {
  const auto& params = kernel.params;
  if (!call.wants_report()) return start_teams(exec, choice.kernel, shape, kernel);
  Choice entry{choice.kernel, "", {tile.rows, tile.cols, tile.depth}};
  const Index splits = params.scheduler.splits();
  const std::string reason = join(choice.reason, choice.remark, splits > 1 ? join("; k in ", splits, " parts") : "");
  entry.reason = reason.c_str();
  const Index together = std::max<Index>(resident_teams<Kernel>(exec, {.scratch = shape.scratch}) / tile.cluster, 1);
  count_traffic(Traits<Exec>::device(exec), params, tile, together, entry);
  run(call, exec, entry, shape, kernel);
}

} // namespace cobble::detail
