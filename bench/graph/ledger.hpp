#pragma once

// Generated tables of payments, with hubs and bursts.

#include "graph/inputs.hpp"

#include <ctime>
#include <fstream>

namespace bench {

using Multigraph = cg::Multigraph<Exec::memory_space>;

/// A vertex for 20 rows, drawn as the cube of a uniform number, so that the first hundredth of them have a fifth of
/// the rows. Half of the rows belong to bursts, each among 6 vertices and about 1,000 rows long.
struct Ledger {
  static constexpr Index window = 3600; ///< The rows are one second apart.

  [[nodiscard]] KOKKOS_FUNCTION int end(Index row, int side) const {
    using cg::detail::scrambled;
    const std::uint64_t own = scrambled(static_cast<std::uint64_t>(row) + 1);
    const std::uint64_t draw = scrambled(own + static_cast<std::uint64_t>(side));
    const std::uint64_t burst = static_cast<std::uint64_t>(row) / 64 + (own >> 8) % 16;
    const std::uint64_t uniform = (own % 2 == 0 ? draw : scrambled(8 * burst + draw % 6 + (1ULL << 40))) >> 43;
    return static_cast<int>((uniform * uniform * uniform >> 31) * static_cast<std::uint64_t>(rows / 20) >> 32);
  }

  [[nodiscard]] Multigraph graph() const {
    const Kokkos::View<int* [3], Kokkos::LayoutLeft, Exec> table("ledger", static_cast<std::size_t>(rows));
    const Ledger self = *this;
    Kokkos::parallel_for(
        Range(0, rows), KOKKOS_LAMBDA(Index row) {
          for (int column = 0; column < 3; ++column)
            table(row, column) = column < 2 ? self.end(row, column) : static_cast<int>(row);
        });
    const auto column = [&](int i) { return Kokkos::subview(table, Kokkos::ALL, i); };
    return cg::from_rows(Exec(), column(0), column(1), column(2));
  }

  /// As SNAP's temporal graphs are.
  [[nodiscard]] std::string as_numbers(bool has_self_loops = true) const {
    const std::string path = (scratch_folder() / "ledger.txt").string();
    std::ofstream out(path);
    for (Index row = 0; row < rows; ++row)
      if (has_self_loops || end(row, 0) != end(row, 1)) out << end(row, 0) << ' ' << end(row, 1) << ' ' << row << '\n';
    return path;
  }

  /// As a bank's export is: text ids, dates and amounts.
  [[nodiscard]] std::string as_csv() const {
    const std::string path = (scratch_folder() / "ledger.csv").string();
    std::ofstream out(path);
    out << "from,to,time,amount\n" << std::uppercase;
    for (Index row = 0; row < rows; ++row) {
      const std::time_t time = 1'600'000'000 + row;
      const auto account = [&](int side) {
        return cg::detail::scrambled(static_cast<std::uint64_t>(end(row, side)) + 1) >> 24;
      };
      const std::uint64_t cents = cg::detail::scrambled(static_cast<std::uint64_t>(row)) % 1'000'000;
      out << std::hex << "AC" << account(0) << ",AC" << account(1) << std::dec << ','
          << std::put_time(std::gmtime(&time), "%F %T") << ',' << cents / 100 << '.' << cents / 10 % 10 << cents % 10
          << '\n';
    }
    return path;
  }

  Index rows;
};

} // namespace bench
