#pragma once

// The host's GEMV, for an A of a few rows. B is read once, in place and in the order of its memory: as multiples of its
// rows that are added to those of C, or as dot products of its columns.

#include <cobble/gemm/host/dots.hpp>
#include <cobble/gemm/host/write.hpp>
#include <cobble/gemm/split_k.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

inline constexpr int most_thin_host_rows = 4;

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
  COBBLE_HOST_HOT_LOOP static void by_columns(const Ring& ring, const Matrix<const Factor> a,
                                              const Matrix<const Factor> b, T* __restrict sums) {
    // The lanes of a vector share the terms.
    constexpr Index longest = longest_host_sum * (std::integral<T>                        ? 256
                                                  : Dense && WorksOnVectors<Ring, Factor> ? 4
                                                                                          : 1);
    const Index depth = b.extent[0];
    for_each_few(b.extent[1], [&](auto count, Index left) {
      for (Index first = 0; first < depth; first += longest)
        for (Index i = 0; i < a.extent[0]; ++i) {
          const Vector<const Factor> row{&a(i, 0), {depth}, {a.stride[1]}};
          T dots[count];
          std::fill_n(dots, count(), identity_of<T>(ring.add));
          if constexpr (Dense) {
            add_dense_dots(ring, row, submatrix(b, 0, left, depth, count), first, std::min(first + longest, depth),
                           dots);
          } else {
            add_dots(ring, row, submatrix(b, 0, left, depth, count), first, std::min(first + longest, depth), dots);
          }
          T* const target = sums + i * b.extent[1] + left;
          for (int j = 0; j < count; ++j)
            target[j] = first == 0 ? dots[j] : static_cast<T>(ring.add(target[j], dots[j]));
        }
    });
  }

private:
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
  static constexpr Index worth_a_loop = 8;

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
    if (has_dense_columns) {
      if (copies_a()) a = dense_copy(a, team.template scratch<Factor>(a.size()));
      Product::template by_columns<true>(params.ring, a, b, sums);
    } else if (b.stride[1] == 1 && region.cols >= worth_a_loop) {
      Product::by_rows(params.ring, a, b, sums, team.template scratch<T>(params.m() * cols));
    } else {
      Product::template by_columns<false>(params.ring, a, b, sums);
    }
    write_region(params.out, work, region, {sums, region.cols});
  }

  static Matrix<const Factor> dense_copy(const Matrix<const Factor>& a, Factor* memory) {
    for (Index i = 0; i < a.extent[0]; ++i)
      for (Index k = 0; k < a.extent[1]; ++k) memory[i * a.extent[1] + k] = a(i, k);
    return {memory, {a.extent[0], a.extent[1]}, {a.extent[1], 1}};
  }

  Params params;
  Index cols;
  bool has_dense_columns = params.b.first.stride[0] == 1 && params.k() >= 2 * worth_a_loop;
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
  const Index least_cols = is_row_major(params.b.first) ? least_run : dots_at_once;
  const Index cols = std::min({std::max(ceil_div(params.n(), units), least_cols), most_cols, params.n()});
  const Index to_share = std::min(units / ceil_div(params.n(), cols), params.k() / least_run);
  const model::GemmTile tile{static_cast<int>(params.m()), static_cast<int>(cols), 1};
  const Index splits = std::max({to_share, host_splits_for_accuracy(params), ceil_div(params.k(), longest_split)});
  with_split_k(exec, params, tile, splits, [&](const Params& cut) {
    const HostThinGemm<Exec, Params> kernel{cut, cols};
    run_gemm(call, exec, {"cobble::gemm::host", "host space, and the output has few rows or columns", remark}, tile,
             {.teams = cut.scheduler.count(), .scratch = kernel.scratch()}, kernel);
  });
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
