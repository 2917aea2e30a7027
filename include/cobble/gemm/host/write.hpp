#pragma once

// How the host's kernels finish their sums.

#include <cobble/gemm/params.hpp>
#include <cobble/team/host_multiply.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

template <class Finish> bool changes_nothing(const Finish& finish) {
  if constexpr (requires { finish.alpha; }) {
    return finish.alpha == Finish{}.alpha && !finish.reads_c();
  } else {
    return std::same_as<Finish, Keep>;
  }
}

/// Calls `use(finish)`. A scale that changes nothing becomes a constant, so that its tests leave the loops.
template <class Finish, class Use> void with_simplest(const Finish& finish, Use use) {
  if constexpr (requires { finish.alpha; }) {
    if (changes_nothing(finish)) return use(Finish{});
  }
  use(Finish(finish));
}

/// A block of C.
struct Region {
  Index top;
  Index left;
  Index rows;
  Index cols;
};

/// Calls `use(batch, top, end)` for each product's part of `count` rows, which are numbered through the batch.
template <class Use> void for_each_part_of_rows(Index m, Index first, Index count, Use use) {
  for (Index batch = first / m, top = first % m; count > 0; count -= m - top, ++batch, top = 0)
    use(batch, top, std::min(top + count, m));
}

template <class Output>
COBBLE_HOST_HOT_LOOP void write_region(const Output& out, const WorkTile& work, const Region& region,
                                       PitchedRows<const typename Output::Total> sums) {
  const auto [top, left, rows, cols] = region;
  if (out.splits > 1) {
    for (Index i = 0; i < rows; ++i)
      std::copy_n(sums.first + i * sums.pitch, cols, &out.partial_sums(work.batch, work.split)(top + i, left));
    return;
  }
  const auto c = out.c[work.batch];
  const auto write_rows = [c, sums, at = region, batch = work.batch](const auto& finish, auto step) {
    for (Index i = 0; i < at.rows; ++i) {
      auto* const row = &c(at.top + i, at.left);
      COBBLE_INDEPENDENT
      for (Index j = 0; j < at.cols; ++j)
        row[j * step] = finish(sums.first[i * sums.pitch + j], row[j * step], batch, at.top + i, at.left + j);
    }
  };
  with_simplest(out.finish, [&](const auto& finish) {
    if (c.stride[1] == 1) return write_rows(finish, std::integral_constant<Index, 1>());
    write_rows(finish, c.stride[1]);
  });
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
