#pragma once

// The GPU kernel for small products that wait for memory: dense batches of tiny matrices, and a tall A by a tiny B.
// What a team needs of each operand is then one stretch of memory, which it copies whole to scratch. Each thread sums a
// block of one C, and those leave through scratch as one stretch too.

#include <cobble/gemm/split_k.hpp>
#include <cobble/team/element_copy.hpp>

#include <optional>

namespace cobble::detail {

/// A team takes `products` neighbouring products, or `rows` rows of one.
struct StagedShare {
  static constexpr int threads = 128;
  static constexpr int side = 4; ///< Of a thread's block.

  int products;
  int rows;
};

template <class Exec, class Params> struct StagedGemm {
  using Factor = typename Params::Factor;
  using T = typename Params::Total;
  static constexpr int threads = StagedShare::threads;
  static constexpr int side = StagedShare::side;
  static constexpr int teams_per_unit = sizeof(T) <= 4 ? 8 : sizeof(T) <= 8 ? 5 : 3;

  /// A gap after each round of the banks, since matrices and rows are read at any stride.
  template <class Element> KOKKOS_FORCEINLINE_FUNCTION static int slot(int number) {
    return number + static_cast<int>(static_cast<unsigned>(number) / (sizeof(Element) <= 4 ? 32 : 16));
  }

  /// The elements of an operand that a team holds, if each of its products has `each`.
  KOKKOS_FUNCTION static int held(const Matrices<const Factor>& operand, int products, Index each) {
    return static_cast<int>(each) * (operand.step == 0 ? 1 : products);
  }

  [[nodiscard]] KOKKOS_FUNCTION int factor_slots() const {
    return slot<Factor>(held(params.a, share.products, share.rows * params.k()) +
                        held(params.b, share.products, params.k() * params.n()));
  }
  [[nodiscard]] KOKKOS_FUNCTION int sum_slots() const {
    return slot<T>(share.products * share.rows * static_cast<int>(params.n()));
  }
  [[nodiscard]] Index scratch() const {
    return larger(scratch_bytes<Factor>(factor_slots()), scratch_bytes<T>(sum_slots()));
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    T* const outgoing = Team(team).template scratch<T>(sum_slots());
    Factor* const factors = team.template scratch<Factor>(factor_slots());
    const FastDivmod::Result place = teams_down(team.index());
    const Index first = place.quotient * share.products;
    const Index top = place.remainder * share.rows;
    const auto products = static_cast<int>(smaller<Index>(share.products, params.batches - first));
    const auto m = static_cast<int>(smaller<Index>(share.rows, params.m() - top));
    const auto n = static_cast<int>(params.n());
    const int start_of_b = held(params.a, products, m * params.k());
    stage(team, &params.a[first](top, 0), start_of_b, factors, 0);
    stage(team, params.b[first].data, held(params.b, products, params.k() * n), factors, start_of_b);
    await_elements<Exec>();
    team.barrier();

    // A block's rows and columns are spread over the matrix, so that neighbouring threads touch neighbours.
    const FastDivmod::Result in_row = across(team.rank());
    const FastDivmod::Result in_matrix = down(in_row.quotient);
    const auto product = static_cast<int>(in_matrix.quotient);
    int rows[side];
    int cols[side];
    COBBLE_UNROLL
    for (int i = 0; i < side; ++i) {
      rows[i] = static_cast<int>(in_matrix.remainder) + i * static_cast<int>(down.divisor());
      cols[i] = static_cast<int>(in_row.remainder) + i * static_cast<int>(across.divisor());
    }
    T sums[side * side];
    if (product < products) multiply(factors, start_of_b, product, rows, m, cols, sums);
    team.barrier();
    COBBLE_UNROLL
    for (int i = 0; i < side * side; ++i)
      if (product < products && rows[i / side] < m && cols[i % side] < n)
        outgoing[slot<T>((product * m + rows[i / side]) * n + cols[i % side])] = sums[i];
    team.barrier();
    write(team, outgoing, products * m * n, first, top);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void stage(const Team<Exec>& team, const Factor* from, int count, Factor* factors,
                                                int start) {
    const Factor* const source = from + team.rank();
    Factor* const target = factors + slot<Factor>(start + team.rank());
    start_batches<Exec, 8>((count - team.rank() + threads - 1) / threads,
                           [&](int i) -> const Factor& { return source[i * threads]; },
                           [&](int i) -> Factor& { return target[i * slot<Factor>(threads)]; });
  }

  /// Rows and columns past the last repeat it, so that a semiring sees only the user's values.
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Factor* factors, int start_of_b, int product, const int (&rows)[side],
                                            int m, const int (&cols)[side], T (&sums)[side * side]) const {
    const auto narrow = [](Index value) { return static_cast<int>(value); };
    int in_a[side];
    int in_b[side];
    COBBLE_UNROLL
    for (int i = 0; i < side; ++i) {
      in_a[i] = product * narrow(params.a.step) + smaller(rows[i], m - 1) * narrow(params.a.first.stride[0]);
      in_b[i] = start_of_b + product * narrow(params.b.step) +
                smaller(cols[i], narrow(params.n()) - 1) * narrow(params.b.first.stride[1]);
    }
    COBBLE_UNROLL
    for (T& sum : sums) sum = params.zero();
    COBBLE_UNROLL_BY(2)
    for (int k = 0; k < narrow(params.k()); ++k) {
      T of_a[side];
      T of_b[side];
      COBBLE_UNROLL
      for (int i = 0; i < side; ++i) {
        of_a[i] = convert<T>(factors[slot<Factor>(in_a[i] + k * narrow(params.a.first.stride[1]))]);
        of_b[i] = convert<T>(factors[slot<Factor>(in_b[i] + k * narrow(params.b.first.stride[0]))]);
      }
      COBBLE_UNROLL
      for (int i = 0; i < side * side; ++i)
        sums[i] = multiply_add(params.ring, of_a[i / side], of_b[i % side], sums[i]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const Team<Exec>& team, const T* outgoing, int count, Index first,
                                         Index top) const {
    auto* const c = &params.out.c[first](top, 0);
    COBBLE_UNROLL_BY(4)
    for (int i = team.rank(); i < count; i += threads) {
      const FastDivmod::Result in_row = row_length(i); // Only an epilogue needs these.
      const FastDivmod::Result in_matrix = team_rows(in_row.quotient);
      c[i] = params.out.finish(outgoing[slot<T>(i)], c[i], first + in_matrix.quotient, top + in_matrix.remainder,
                               in_row.remainder);
    }
  }

  Params params;
  StagedShare share;
  FastDivmod teams_down{ceil_div(params.m(), share.rows)};
  FastDivmod across{ceil_div(params.n(), side)};
  FastDivmod down{ceil_div(share.rows, side)};
  FastDivmod row_length{params.n()};
  FastDivmod team_rows{share.rows};
};

template <class Exec, class Params>
concept HasStagedKernel = GpuSpace<Exec> && Number<typename Params::Factor> && Number<typename Params::Total>;

template <class T> bool has_dense_rows(const Matrices<T>& matrices) {
  return (matrices.cols() == 1 || matrices.first.stride[1] == 1) &&
         (matrices.rows() == 1 || matrices.first.stride[0] == matrices.cols());
}

/// Nothing unless the operands are dense, there is much of them, and each element has few terms to wait for.
template <class Params> std::optional<StagedShare> staged_share(const Params& params) {
  constexpr Index most_held = (24 << 10) / bytes_of<typename Params::Factor>;
  constexpr Index most_terms = sizeof(typename Params::Factor) == 4 ? 9 : 6;
  constexpr Index side = StagedShare::side;
  const auto follow_each_other = [](const auto& of) { return of.step == 0 || of.step == of.first.size(); };
  const auto is_dense = [&](const auto& of) {
    return follow_each_other(of) && (has_dense_rows(of) || has_dense_rows(flipped(of)));
  };
  const Index n = params.n();
  const Index k = params.k();
  if (!is_dense(params.a) || !is_dense(params.b) || !follow_each_other(params.out.c) || !has_dense_rows(params.out.c) ||
      k == 0 || k * n >= most_held || (params.batches < 32 && params.m() < 4096))
    return std::nullopt;
  const Index most_down = StagedShare::threads / ceil_div(n, side);
  const Index rows = std::min({params.m(), most_down * side, most_held / k - n});
  if (rows < 1 || (rows < params.m() && !has_dense_rows(params.a))) return std::nullopt;
  const Index down = ceil_div(rows, side);
  const Index products = rows < params.m() ? 1 : std::min(most_down / down, most_held / (k * (rows + n)));
  const bool keeps_threads_busy = 4 * products * down >= most_down;
  if (!keeps_threads_busy || rows * n * k > most_terms * (rows * k + k * n + rows * n)) return std::nullopt;
  return StagedShare{static_cast<int>(products), static_cast<int>(rows)};
}

template <class Exec, class Params>
void staged_gemm(const Call& call, const Exec& exec, const Params& params, StagedShare share, const char* remark) {
  const StagedGemm<Exec, Params> kernel{params, share};
  run_gemm(
      call, exec, {"cobble::gemm::staged", "the matrices are dense, and B is tiny", remark},
      {share.rows, static_cast<int>(params.n()), static_cast<int>(params.k())},
      {.teams = ceil_div(params.batches, share.products) * kernel.teams_down.divisor(), .scratch = kernel.scratch()},
      kernel);
}

} // namespace cobble::detail
