#pragma once

// The host's GEMV, for an A of a few rows. B is read once, in place and in the order of its memory: as multiples of its
// rows that are added to those of C, or as dot products of its columns.

#include <cobble/gemm/host/dots.hpp>
#include <cobble/gemm/host/pack.hpp>
#include <cobble/gemm/host/write.hpp>
#include <cobble/gemm/split_k.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

inline constexpr int most_thin_host_rows = 4;
inline constexpr Index least_vector_loop = 8;

/// Sets `sums`, whose rows follow each other, to `a b`.
template <class Ring, class Factor, class T> struct ThinProduct {
  /// The rows of `b` must be dense. `block` has the size of `sums`.
  COBBLE_HOST_HOT_LOOP static void by_rows(const Ring& ring, const Matrix<const Factor> a, const Matrix<const Factor> b,
                                           T* sums, T* block) {
    const Index size = a.extent[0] * b.extent[1];
    for (Index first = 0; first < b.extent[0]; first += longest_host_sum) {
      T* const target = first == 0 ? sums : block;
      std::fill_n(target, size, identity_of<T>(ring.add));
      for_each_few(std::min<Index>(longest_host_sum, b.extent[0] - first), [&](auto count, Index k) {
        for (Index i = 0; i < a.extent[0]; ++i) add_rows<count>(ring, a, b, i, first + k, target + i * b.extent[1]);
      });
      for (Index i = 0; i < size && first > 0; ++i) sums[i] = static_cast<T>(ring.add(sums[i], block[i]));
    }
  }

  template <bool Dense>
  static void by_columns(const Ring& ring, const Matrix<const Factor>& a, const Matrix<const Factor>& b, T* sums) {
    // The lanes of a vector share the terms.
    constexpr Index longest = longest_host_sum * (std::integral<T>                        ? 256
                                                  : Dense && WorksOnVectors<Ring, Factor> ? 4
                                                                                          : 1);
    constexpr Index cached_factors = larger<Index>(8192 / bytes_of<Factor>, 1); // For each row of A in turn.
    const auto [depth, cols] = b.extent;
    const Index together =
        depth * cols <= cached_factors ? cols : round_up(ceil_div(cached_factors, depth), few_at_once);
    for (Index left = 0; left < cols; left += together)
      for (Index first = 0; first < depth; first += longest)
        for (Index i = 0; i < a.extent[0]; ++i)
          put_dots<Dense>(ring, {&a(i, 0), {depth}, {a.stride[1]}},
                          submatrix(b, 0, left, std::min(first + longest, depth), std::min(together, cols - left)),
                          first, {sums + i * cols + left, {cols}, {1}});
  }

  /// For columns that are shorter than `least_vector_loop`, so that a row of `a` stays in registers.
  COBBLE_HOST_HOT_LOOP static void by_short_columns(const Ring& ring, const Matrix<const Factor> a,
                                                    const Matrix<const Factor> b, T* sums) {
    with_few<least_vector_loop - 1>(b.extent[0], [&]<class Depth>(Depth /*depth*/) {
      for (Index i = 0; i < a.extent[0]; ++i, sums += b.extent[1]) {
        T factors[Depth::value];
        for (int k = 0; k < Depth::value; ++k) factors[k] = convert<T>(a(i, k));
        for (Index j = 0; j < b.extent[1]; ++j) {
          T sum = identity_of<T>(ring.add);
          COBBLE_HOST_UNROLL
          for (int k = 0; k < Depth::value; ++k) sum = multiply_add(ring, factors[k], convert<T>(b(k, j)), sum);
          sums[j] = sum;
        }
      }
    });
  }

private:
  /// Sums the terms from `first` on, and adds them to those before.
  template <bool Dense>
  COBBLE_HOST_HOT_LOOP static void put_dots(const Ring& ring, const Vector<const Factor> row,
                                            const Matrix<const Factor> b, Index first, const Vector<T> sums) {
    const Index end = b.extent[0];
    for_each_few(b.extent[1], [&](auto count, Index left) {
      T dots[count];
      std::fill_n(dots, count(), identity_of<T>(ring.add));
      if constexpr (Dense) {
        add_dense_dots(ring, row, submatrix(b, 0, left, end, count), first, end, dots);
      } else {
        add_dots(ring, row, submatrix(b, 0, left, end, count), first, end, dots);
      }
      for (int j = 0; j < count; ++j)
        sums[left + j] = first == 0 ? dots[j] : static_cast<T>(ring.add(sums[left + j], dots[j]));
    });
  }

  template <int Count>
  static void add_rows(const Ring& ring, const Matrix<const Factor>& a, const Matrix<const Factor>& b, Index i, Index k,
                       T* __restrict sums) {
    T factors[Count];
    for (int r = 0; r < Count; ++r) factors[r] = convert<T>(a(i, k + r));
    COBBLE_INDEPENDENT
    for (Index j = 0; j < b.extent[1]; ++j) {
      // Apart from the running sum, so that a short row does not wait for its last turn.
      auto terms = static_cast<T>(ring.multiply(factors[0], convert<T>((&b(k, 0))[j])));
      COBBLE_HOST_UNROLL
      for (int r = 1; r < Count; ++r) terms = multiply_add(ring, factors[r], convert<T>((&b(k + r, 0))[j]), terms);
      sums[j] = static_cast<T>(ring.add(sums[j], terms));
    }
  }
};

template <class Exec, class Params> struct HostThinGemm {
  using T = typename Params::Total;
  using Factor = typename Params::Factor;
  using Product = ThinProduct<decltype(Params::ring), Factor, T>;
  static constexpr bool runs_on_caller = Params::has_no_users_data;
  static constexpr Index least_dense = least_dense_dot<decltype(Params::ring), Factor>;

  [[nodiscard]] bool copies_a() const { return has_dense_columns && params.a.first.stride[1] != 1; }

  [[nodiscard]] Index scratch() const {
    return 2 * scratch_bytes<T>(params.m() * cols) +
           scratch_bytes<Factor>(copies_a() ? params.m() * params.scheduler(0).depth : 0);
  }

  void operator()(const Team<Exec>& team) const {
    const WorkTile work = params.scheduler(team.index());
    const Region region{0, work.left, params.m(), std::min(cols, params.n() - work.left)};
    Matrix<const Factor> a = flipped(params.columns_of_a(work));
    const Matrix<const Factor> b = submatrix(params.rows_of_b(work), 0, work.left, work.depth, region.cols);
    T* const sums = team.template scratch<T>(params.m() * cols);
    if (has_dense_columns && work.depth >= least_dense) {
      if (copies_a()) a = pack_rows(a, team.template scratch<Factor>(a.size()));
      Product::template by_columns<true>(params.ring, a, b, sums);
    } else if (b.stride[1] == 1 && region.cols >= least_vector_loop) {
      if (const Index step = params.b.step; step * bytes_of<Factor> <= most_prefetched_block)
        prefetch_run(b.data, step, 1, step);
      Product::by_rows(params.ring, a, b, sums, team.template scratch<T>(params.m() * cols));
    } else if (work.depth < least_vector_loop) {
      Product::by_short_columns(params.ring, a, b, sums);
    } else {
      Product::template by_columns<false>(params.ring, a, b, sums);
    }
    write_region(params.out, work, region, {sums, region.cols});
  }

  Params params;
  Index cols;
  bool has_dense_columns = params.b.first.stride[0] == 1 && params.k() >= least_dense;
};

/// k must not be 0.
template <CpuSpace Exec, class Params>
void thin_gemm_on_host(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  constexpr Index bytes_of_sums = 16 << 10; // They stay in the first cache.
  constexpr Index least_run = 512;
  constexpr Index longest_split = 1 << 16; // Bounds the copy of A.
  const Index units = ceil_div(exec.concurrency(), params.batches);
  const Index most_cols = std::max<Index>(bytes_of_sums / params.m() / bytes_of<typename Params::Total>, 1);
  // Threads share the long side of B's memory first, and the other only in long runs.
  const Index least_cols = is_row_major(params.b.first) ? least_run : few_at_once;
  const Index cols = std::min({std::max(ceil_div(params.n(), units), least_cols), most_cols, params.n()});
  const Index to_share = std::min(units / ceil_div(params.n(), cols), params.k() / least_run);
  const model::GemmTile tile{static_cast<int>(params.m()), static_cast<int>(cols), 1};
  const Index splits = std::max({to_share, host_splits_for_accuracy(params), ceil_div(params.k(), longest_split)});
  with_split_k(exec, params, tile, {splits}, [&](const Params& cut) {
    const HostThinGemm<Exec, Params> kernel{cut, cols};
    run_gemm(call, exec, {"cobble::gemm::host", "host space, and the output has few rows or columns", remark}, tile,
             {.teams = cut.scheduler.count(), .scratch = kernel.scratch()}, kernel);
  });
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
