#pragma once

// The GPU kernel for small products that wait for memory: batches of tiny matrices, and a tall A by a tiny B. A team
// stages all that it needs of each operand by wide loads, and each thread sums a block of one C. The rows of C that a
// team writes are one stretch of memory, or else C has a few dense columns.

#include <cobble/gemm/operands.hpp>
#include <cobble/gemm/staged_share.hpp>

namespace cobble::detail {

template <class Exec, class Params, std::size_t Entry> struct StagedGemm {
  using Factor = typename Params::Factor;
  using T = typename Params::Total;
  using C = typename decltype(Params::out)::Element;
  using Share = StagedShare<Exec, Factor>;
  static constexpr int threads = Share::threads;
  static constexpr int height = staged_blocks[Entry].rows;
  static constexpr int width = staged_blocks[Entry].cols;
  static constexpr int factor_bytes = sizeof(Factor);
  static constexpr int teams_per_unit = sizeof(T) <= 4 ? 12 - (height + width) / 2 : sizeof(T) <= 8 ? 5 : 3;
  static constexpr bool starts_early = Params::has_no_users_data;
  static constexpr bool may_have_packs =
      Entry == 0 && pack_width<Exec, Factor> == width && Number<C> && sizeof(C) <= sizeof(Factor);

  /// A thread's block. Its rows are spread over the matrix, so that neighbouring threads touch neighbours, and so are
  /// its columns unless they are a pack, or both operands lie by rows.
  struct Block {
    int product;
    int rows[height];
    int cols[width];
  };

  /// A gap after each round of the banks, since blocks are written at any stride.
  KOKKOS_FORCEINLINE_FUNCTION static int slot(int number) {
    return number + static_cast<int>(static_cast<unsigned>(number) / (sizeof(T) <= 4 ? 32 : 16));
  }

  [[nodiscard]] KOKKOS_FUNCTION int most_sums() const {
    return share.products * share.rows * static_cast<int>(params.n());
  }
  /// Each thread has a spare one.
  [[nodiscard]] KOKKOS_FUNCTION int sum_slots() const { return slot(most_sums() + threads); }
  [[nodiscard]] Index scratch() const {
    return larger(scratch_bytes<Factor>(share.a.size() + share.b.size() + width), scratch_bytes<T>(sum_slots()));
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    T* const outgoing = Team(team).template scratch<T>(sum_slots());
    Factor* const of_a = team.template scratch<Factor>(share.a.size() + share.b.size() + width);
    Factor* const of_b = of_a + share.a.size();
    const FastDivmod::Result place = teams_down(team.index());
    const Index first = place.quotient * share.products;
    const Index top = place.remainder * share.rows;
    const Offsets origin{first * params.a.step + top * params.a.first.stride[0], first * params.b.step};
    share.a.template start_loading<threads>(team.rank(), origin.x, of_a);
    share.b.template start_loading<threads>(team.rank(), origin.y, of_b);
    const auto products = static_cast<int>(smaller<Index>(share.products, params.batches - first));
    const auto m = static_cast<int>(smaller<Index>(share.rows, params.m() - top));
    const auto n = static_cast<int>(params.n());
    const Block block = block_of(team.rank());
    await_elements<Exec>();
    team.barrier();

    // Rows and columns past the last repeat it, so that a semiring sees only the user's values.
    int a[height];
    int b[width];
    T sums[height * width];
    COBBLE_UNROLL
    for (int i = 0; i < height; ++i)
      a[i] = unhoisted(factor_bytes * (share.a.skew(origin.x) + block.product * share.a.pitch(0) +
                                       smaller(block.rows[i], m - 1) * share.a.pitch(1)));
    COBBLE_UNROLL
    for (int i = 0; i < width; ++i)
      b[i] = unhoisted(factor_bytes * (share.a.size() + share.b.skew(origin.y) + block.product * share.b.pitch(0) +
                                       smaller(block.cols[i], n - 1) * share.b.pitch(1)));
    COBBLE_UNROLL
    for (T& sum : sums) sum = params.zero();
    if constexpr (may_have_packs) {
      if (has_packs) {
        if (block.product >= products) return;
        multiply_packs(of_a, a, &at(of_a, b[0]), sums);
        return write_packs(sums, block, m, first, top);
      }
    }
    if (block.product < products) {
      if (Params::ordinary && is_by_rows) {
        multiply<true>(of_a, a, b, sums);
      } else {
        multiply<false>(of_a, a, b, sums);
      }
    }
    if (may_be_transposed<Params> && share.is_transposed) {
      if (block.product < products) write_columns(sums, block, m, first, top);
      return;
    }
    team.barrier();
    stage_sums(sums, block, products, m, most_sums() + team.rank(), outgoing);
    team.barrier();
    write(team, outgoing, products * m * n, first, top);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Block block_of(int rank) const {
    const BoxWalk::Place place = blocks(rank);
    Block block{static_cast<int>(place.y), {}, {}};
    COBBLE_UNROLL
    for (int i = 0; i < height; ++i) block.rows[i] = high_half(place.x) + i * down;
    COBBLE_UNROLL
    for (int i = 0; i < width; ++i)
      block.cols[i] = has_packs || is_by_rows ? low_half(place.x) * width + i : low_half(place.x) + i * across;
    return block;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(const T (&of_a)[height], const T (&of_b)[width],
                                       T (&sums)[height * width]) const {
    COBBLE_UNROLL
    for (int i = 0; i < height * width; ++i)
      sums[i] = multiply_add(params.ring, of_a[i / width], of_b[i % width], sums[i]);
  }

  /// Offsets in bytes spare each load a multiplication.
  KOKKOS_FORCEINLINE_FUNCTION static const Factor& at(const Factor* staged, int bytes) {
    return *reinterpret_cast<const Factor*>(reinterpret_cast<const std::byte*>(staged) + bytes);
  }

  /// Where the operands lie ByRows, most offsets are constants.
  template <bool ByRows>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Factor* staged, const int (&a)[height], const int (&b)[width],
                                            T (&sums)[height * width]) const {
    const Factor* column = staged;
    const Factor* row = staged;
    [[maybe_unused]] constexpr int unrolled = ByRows ? 4 : 2;
    COBBLE_UNROLL_BY(unrolled)
    for (int k = 0; k < static_cast<int>(params.k());
         ++k, column += ByRows ? 1 : share.a.pitch(2), row += share.b.pitch(2)) {
      T of_a[height];
      T of_b[width];
      COBBLE_UNROLL
      for (int i = 0; i < height; ++i) of_a[i] = convert<T>(at(column, a[i]));
      COBBLE_UNROLL
      for (int i = 0; i < width; ++i) of_b[i] = convert<T>(ByRows ? (&at(row, b[0]))[i] : at(row, b[i]));
      add(of_a, of_b, sums);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void multiply_packs(const Factor* staged, const int (&a)[height], const Factor* b,
                                                  T (&sums)[height * width]) const {
    COBBLE_KEEP_ROLLED
    for (int first = 0; first < static_cast<int>(params.k()); first += width) {
      Pack<Factor, width> rows[height];
      COBBLE_UNROLL
      for (int i = 0; i < height; ++i) rows[i] = load_pack<width>(&at(staged + first, a[i]));
      COBBLE_UNROLL
      for (int k = 0; k < width; ++k, b += share.b.pitch(2)) {
        T of_a[height];
        COBBLE_UNROLL
        for (int i = 0; i < height; ++i) of_a[i] = convert<T>(rows[i][k]);
        add(of_a, convert_pack<T>(load_pack<width>(b)).element, sums);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_packs(const T (&sums)[height * width], const Block& block, int m, Index first,
                                               Index top) const {
    C* const c = &params.out.c[first](top, 0);
    COBBLE_UNROLL
    for (int i = 0; i < height; ++i) {
      if (block.rows[i] >= m) continue;
      C* const target = c + (block.product * m + block.rows[i]) * static_cast<int>(params.n()) + block.cols[0];
      Pack<C, width> values{};
      if (params.out.finish.reads_c()) values = load_pack<width>(target);
      COBBLE_UNROLL
      for (int j = 0; j < width; ++j)
        values[j] = params.out.finish(sums[i * width + j], values[j], first + block.product, top + block.rows[i],
                                      block.cols[j]);
      store_pack(values, target);
    }
  }

  /// Neighbouring threads have neighbouring rows, so they need not meet in scratch.
  KOKKOS_FORCEINLINE_FUNCTION void write_columns(const T (&sums)[height * width], const Block& block, int m,
                                                 Index first, Index top) const {
    COBBLE_UNROLL
    for (int i = 0; i < height * width; ++i)
      if (block.rows[i / width] < m && block.cols[i % width] < params.n())
        params.out.write_whole(first + block.product, top + block.rows[i / width], block.cols[i % width], sums[i]);
  }

  /// Sums outside C go to the thread's `spare` slot, which is cheaper than a branch.
  KOKKOS_FORCEINLINE_FUNCTION void stage_sums(const T (&sums)[height * width], const Block& block, int products, int m,
                                              int spare, T* outgoing) const {
    const auto n = static_cast<int>(params.n());
    int cols[width];
    COBBLE_UNROLL
    for (int j = 0; j < width; ++j) cols[j] = block.cols[j] < n ? block.cols[j] : spare;
    COBBLE_UNROLL
    for (int i = 0; i < height; ++i) {
      const int row = block.product < products && block.rows[i] < m ? (block.product * m + block.rows[i]) * n : spare;
      COBBLE_UNROLL
      for (int j = 0; j < width; ++j) outgoing[slot(smaller(row + cols[j], spare))] = sums[i * width + j];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const Team<Exec>& team, const T* outgoing, int count, Index first,
                                         Index top) const {
    constexpr int batch = 4;
    C* const c = &params.out.c[first](top, 0);
    int number = team.rank();
    COBBLE_KEEP_ROLLED
    for (; number + (batch - 1) * threads < count; number += batch * threads)
      finish<batch>(outgoing, number, first, top, c);
    COBBLE_KEEP_ROLLED
    for (; number < count; number += threads) finish<1>(outgoing, number, first, top, c);
  }

  /// Count elements from `number`, a team apart.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const T* outgoing, int number, Index first, Index top, C* c) const {
    const T* const sum = outgoing + slot(number);
    c += number;
    Pack<C, Count> values{};
    if (params.out.finish.reads_c()) for_first<Count>(Count, [&](int i) { values[i] = c[i * threads]; });
    for_first<Count>(Count, [&](int i) {
      const BoxWalk::Place place =
          Params::has_no_users_data ? BoxWalk::Place{} : outputs(number + i * threads); // For an epilogue.
      values[i] = params.out.finish(sum[slot(i * threads)], values[i], first + place.y, top + high_half(place.x),
                                    low_half(place.x));
    });
    for_first<Count>(Count, [&](int i) { c[i * threads] = values[i]; });
  }

  /// To a column and a row as the halves of x, and to a product as y.
  [[nodiscard]] BoxWalk walk_over(Index cols, Index rows) const {
    return BoxWalk({3, {{cols, {1, 0}}, {rows, {joined_halves(0, 1), 0}}, {threads, {0, 1}}}});
  }

  /// Whether the rows of all three are whole packs.
  [[nodiscard]] bool are_rows_packs() const {
    return may_have_packs && has_packed_rows<width>(params.a) && has_packed_rows<width>(params.b) &&
           has_packed_rows<width>(params.out.c);
  }

  Params params;
  Share share;
  bool has_packs = are_rows_packs();
  /// Whether both operands lie by rows, and a block has neighbouring columns, which may pass the last. Blocks of 4
  /// would have bank conflicts that way, unless a lane group has only one product.
  bool is_by_rows =
      Params::ordinary && share.a.pitch(2) == 1 && share.b.pitch(1) == 1 && (width > 4 || params.n() > 24);
  int across = static_cast<int>(ceil_div(params.n(), width));
  int down = static_cast<int>(ceil_div(share.rows, height));
  FastDivmod teams_down{ceil_div(params.m(), share.rows)};
  BoxWalk blocks = walk_over(across, down);
  BoxWalk outputs = walk_over(params.n(), share.rows);
};

inline constexpr const char* staged_reason = "C is dense, and an operand is tiny";

template <std::size_t Entry = 0, class Exec, class Params>
void staged_gemm(const Call& call, const Exec& exec, const Params& params,
                 const StagedShare<Exec, typename Params::Factor>& share, const char* remark) {
  if constexpr (Entry + 1 < staged_block_count<Params>) {
    if (share.block > Entry) return staged_gemm<Entry + 1>(call, exec, params, share, remark);
  }
  const StagedGemm<Exec, Params, Entry> kernel{params, share};
  run_gemm(
      call, exec, {"cobble::gemm::staged", staged_reason, remark},
      {share.rows, static_cast<int>(params.n()), static_cast<int>(params.k())},
      {.teams = ceil_div(params.batches, share.products) * kernel.teams_down.divisor(), .scratch = kernel.scratch()},
      kernel);
}

} // namespace cobble::detail
