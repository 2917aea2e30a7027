#include "support/array.hpp"

#include <cobble/team.hpp>

#include <set>

using namespace test;

namespace {

using Odd = cobble::Tile<double, 19, 37>;

template <class Exec, class From, class To>
void move_block(const From& from, cobble::Origin source, const To& to, cobble::Origin target) {
  cobble::launch(
      Exec(), "move block", {.threads = 128, .scratch = Odd::bytes}, KOKKOS_LAMBDA(cobble::Team<Exec> team) {
        const Odd tile(team);
        cobble::load(team, from, source, tile, -7.0);
        team.barrier();
        cobble::store(team, cobble::transposed(tile), target, to);
      });
}

/// The sum over the phases of `phase + 1` times the dot product of one tile and the other's mirror image.
template <class Exec, int Threads> struct WeighPhases {
  using Block = cobble::Tile<int, 8, 32>;
  using Feed = cobble::Feed<Block, Threads>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    Feed down(team, matrix, {-3, 1}, {8, 0});
    Feed across(team, matrix, {2, 0}, {0, 32});
    Index mine = 0;
    const auto weigh = [&](Index phase, const Block& a, const Block& b) {
      for (int i = team.rank(); i < 8 * 32; i += team.size())
        mine += (phase + 1) * a(i / 32, i % 32) * b(7 - i / 32, 31 - i % 32);
    };
    cobble::for_each_phase(team, phases, weigh, down, across);
    mine = cobble::team_reduce(team, mine, cobble::Sum{});
    if (team.rank() == 0) total(0) = mine;
  }

  typename Array<Exec, int, 2>::View matrix;
  typename Array<Exec, Index, 1>::View total;
  Index phases;
};

template <class Exec, class T> T at_or(const Array<Exec, T, 2>& matrix, Index row, Index col, T outside) {
  return row >= 0 && col >= 0 && row < matrix.shape.extents[0] && col < matrix.shape.extents[1] ? matrix[{row, col}]
                                                                                                : outside;
}

template <class Tile> bool columns_spread_over_banks() {
  std::set<std::size_t> banks;
  constexpr std::size_t bank_bytes = std::max<std::size_t>(sizeof(typename Tile::value_type), 4);
  for (std::size_t row = 0; row < 128 / bank_bytes; ++row)
    banks.insert(row * Tile::pitch * sizeof(typename Tile::value_type) % 128 / bank_bytes);
  return banks.size() == 128 / bank_bytes;
}

} // namespace

TEST_CASE("a tile's columns have no bank conflicts", "[team]") {
  CHECK(columns_spread_over_banks<cobble::Tile<float, 32, 32>>());
  CHECK(columns_spread_over_banks<cobble::Tile<float, 32, 35>>());
  CHECK(columns_spread_over_banks<cobble::Tile<char, 64, 64>>());
  CHECK(columns_spread_over_banks<cobble::Tile<short, 64, 64>>());
  CHECK(columns_spread_over_banks<cobble::Tile<double, 32, 32>>());
  CHECK(cobble::Tile<float, 8, 128, 4>::pitch == 132);
}

SPACE_TEST("load and store handle any layout, halo and edge", "[team]") {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Array<TestType, float, 2> from(Shape<2>::random(random, {random.between(0, 60), random.between(1, 60)}),
                                         [&] { return static_cast<float>(random.real()); });
    Array<TestType, double, 2> to(Shape<2>::random(random, {random.between(1, 60), random.between(1, 60)}));
    const cobble::Origin source{random.between(-25, 45), random.between(-40, 45)};
    const cobble::Origin target{random.between(-25, 25), random.between(-15, 25)};
    move_block<TestType>(from.view(), source, to.view(), target);
    to.shape.for_each([&](const Extents<2>& at) {
      const Index col = at[0] - target.row;
      const Index row = at[1] - target.col;
      if (row >= 0 && row < Odd::rows && col >= 0 && col < Odd::cols)
        to[at] = at_or(from, source.row + row, source.col + col, -7.0F);
    });
    CAPTURE(from.shape, to.shape);
    REQUIRE(to.differences() == 0);
  }
}

SPACE_TEST("phases see each block in turn, with or without prefetching", "[team]") {
  Random random(2);
  for (const Index phases : {0, 1, 2, 3, 7, 8}) {
    const Array<TestType, int, 2> matrix(Shape<2>::random(random, {45, 170}), [&] { return random.small<int>(); });
    Index expected = 0;
    Shape<3>::right({phases, 8, 32}).for_each([&](const Extents<3>& at) {
      const auto [phase, i, j] = at;
      expected +=
          (phase + 1) * at_or(matrix, 8 * phase - 3 + i, 1 + j, 0) * at_or(matrix, 9 - i, 32 * phase + 31 - j, 0);
    });
    for (const int threads : {64, 128}) {
      using Kernel = WeighPhases<TestType, 64>;
      Array<TestType, Index, 1> total(Shape<1>::right({1}));
      cobble::launch(TestType(), "phases",
                     {.threads = threads, .scratch = 2 * Kernel::Feed::bytes + cobble::team_reduce_bytes<Index>},
                     Kernel{matrix.view(), total.view(), phases});
      total.download();
      REQUIRE(total[{0}] == expected);
    }
  }
}
