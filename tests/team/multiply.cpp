#include "support/array.hpp"

#include <cobble/team.hpp>

#include <set>

using namespace test;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;

namespace {

#ifdef COBBLE_TEST_FIBERS
using Narrow = std::int16_t;
using NarrowSum = int;
#else
using Narrow = cobble::detail::BrainHalf;
using NarrowSum = float;
#endif

template <class Exec, class T> Array<Exec, T, 2> small_matrix(Random& random, const Shape<2>& shape) {
  return {shape, [&] { return random.small<T>(); }};
}

/// Half of them suit the widest copies.
template <class Layout> Shape<2> shape_for(Random& random, Index rows, Index cols, bool aligned) {
  if (!aligned) return Shape<2>::random(random, {rows, cols});
  const auto padded = [](Index extent) { return cobble::detail::round_up(extent + 1, 8); };
  if (std::same_as<Layout, LayoutLeft>) return {{rows, cols}, {1, padded(rows)}, Shape<2>::guard};
  return {{rows, cols}, {padded(cols), 1}, Shape<2>::guard};
}

template <class Exec, class T, class Total, class LayoutA, class LayoutB, class Ring> struct PipedProduct {
  static constexpr int threads = 128;
  static constexpr int depth = 128 / sizeof(T);
  using A = cobble::TileSource<Exec, T, 64, depth, LayoutA>;
  using B = cobble::TileSource<Exec, T, depth, 64, LayoutB>;
  using Pipeline = cobble::Pipeline<threads, 3, A, B>;
  using Sums = cobble::RegisterTile<Total, 64, 64, cobble::ByBlocks<Exec, threads, T>>;
  using Blocks = cobble::Blocks<Pipeline, Sums>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const cobble::Origin corner = grid(team.index());
    Sums sums(team);
    cobble::load(team, c, corner, sums);
    cobble::for_each_phase(
        team, phases,
        [&](Index /*phase*/, const auto& x, const auto& y) { cobble::multiply_add(team, x, y, sums, Ring{}); },
        Pipeline(team, a.tiles({corner.row, first_k}, {0, depth}), b.tiles({first_k, corner.col}, {depth, 0})));
    cobble::store(team, sums, corner, c);
  }

  A a;
  B b;
  typename Array<Exec, Total, 2>::View c;
  cobble::TileGrid grid;
  Index first_k;
  Index phases;
};

template <class Exec, class T, class Total, class LayoutA, class LayoutB, class Ring = cobble::PlusTimes>
void check_products(Random& random, T fill = {}) {
  using Kernel = PipedProduct<Exec, T, Total, LayoutA, LayoutB, Ring>;
  const Ring ring{};
  for (int trial = 0; trial < 6; ++trial) {
    const Index m = random.between(1, 140);
    const Index n = random.between(1, 100);
    const Index k = trial == 5 ? 0 : random.between(1, 6 * Kernel::depth);
    const Index first_k = trial == 2 ? -3 : trial == 4 ? -8 : 0;
    const auto a = small_matrix<Exec, T>(random, shape_for<LayoutA>(random, m, k, trial % 2 == 0));
    const auto b = small_matrix<Exec, T>(random, shape_for<LayoutB>(random, k, n, trial % 2 == 0));
    auto c = small_matrix<Exec, Total>(random, trial == 0 ? Shape<2>::right({m, (n + 3) / 4 * 4})
                                                          : Shape<2>::random(random, {m, n}));
    const cobble::TileGrid grid(m, n, 64, 64);
    cobble::launch(Exec(), "product", {.teams = grid.count()},
                   Kernel{{Exec(), a.view(), fill},
                          {Exec(), b.view(), fill},
                          c.view(),
                          grid,
                          first_k,
                          cobble::tiles_in(k - first_k, Kernel::depth)});
    Shape<3>::right({m, n, k}).for_each([&](const Extents<3>& at) {
      const auto [i, j, inner] = at;
      c[{i, j}] =
          ring.add(c[{i, j}], ring.multiply(static_cast<Total>(a[{i, inner}]), static_cast<Total>(b[{inner, j}])));
    });
    CAPTURE(trial, a.shape, b.shape, c.shape, sizeof(T));
    REQUIRE(c.differences() == 0);
  }
}

/// (A B) C with the first product kept in registers, from tiles that are loaded plainly.
template <class Exec, class T, class Total> struct ChainedProduct {
  static constexpr int threads = 128;
  using Rows = cobble::ByRows<Exec, threads, T>;
  using Sums = cobble::RegisterTile<Total, 64, 64, Rows>;
  using Padded = cobble::Tile<T, 16, 64>;
  using Swizzled = cobble::SwizzledTile<Exec, T, 64, 64>;
  using Blocks = cobble::Blocks<Padded, Swizzled>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    cobble::RegisterTile<T, 64, 16, Rows> first(team);
    const Padded second(team);
    const Swizzled third(team);
    cobble::load(team, a, {}, first);
    cobble::load(team, b, {}, second);
    cobble::load(team, c, {}, third);
    team.barrier();
    Sums middle(team);
    Sums sums(team);
    cobble::multiply_add(team, first, second, middle);
    cobble::multiply_add(team, middle, third, sums);
    cobble::store(team, sums, {}, out);
  }

  typename Array<Exec, T, 2>::View a, b, c;
  typename Array<Exec, Total, 2>::View out;
};

template <class Exec, class T, class Total> void check_chain(Random& random) {
  const auto a = small_matrix<Exec, T>(random, Shape<2>::random(random, {61, 15}));
  const auto b = small_matrix<Exec, T>(random, Shape<2>::random(random, {15, 63}));
  const auto c = small_matrix<Exec, T>(random, Shape<2>::random(random, {63, 57}));
  Array<Exec, Total, 2> out(Shape<2>::random(random, {61, 57}));
  cobble::launch(Exec(), "chain", {}, ChainedProduct<Exec, T, Total>{a.view(), b.view(), c.view(), out.view()});
  out.shape.for_each([&](const Extents<2>& at) {
    out[at] = 0;
    for (Index k = 0; k < 15; ++k)
      for (Index j = 0; j < 63; ++j)
        out[at] +=
            static_cast<Total>(a[{at[0], k}]) * static_cast<Total>(b[{k, j}]) * static_cast<Total>(c[{j, at[1]}]);
  });
  REQUIRE(out.differences() == 0);
}

/// Each element becomes itself, plus 3 times its row's sum, 5 times its column's maximum, and a tag of its place.
template <class Exec, class Spread> struct Broadcasts {
  static constexpr int threads = 256;
  using Tile = cobble::RegisterTile<int, 128, 64, Spread>;
  using Blocks = cobble::Blocks<typename Tile::template PerRow<int>>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    Tile tile(team);
    cobble::load(team, matrix, {-2, -1}, tile, -9);
    const auto sums = cobble::reduce_rows(team, tile, cobble::Sum{});
    auto peaks = cobble::reduce_columns(team, tile, cobble::Max{});
    tile.for_each([](int& value, int sum, int peak, int i, int j) { value += 3 * sum + 5 * peak + 1000 * i + j; }, sums,
                  peaks);
    cobble::store(team, tile, {-2, -1}, matrix);
    if (peaks.is_owner(team)) peaks.for_each([&](int /*peak*/, int col) { Kokkos::atomic_add(&owners(col), 1); });
  }

  typename Array<Exec, int, 2>::View matrix;
  typename Array<Exec, int, 1>::View owners;
};

template <class Exec, class Spread> void check_broadcasts(Random& random) {
  Array<Exec, int, 2> matrix(Shape<2>::random(random, {121, 59}),
                             [&] { return static_cast<int>(random.between(-999, 999)); });
  auto owners = array_of<Exec>(std::vector<int>(64));
  cobble::launch(Exec(), "broadcasts", {}, Broadcasts<Exec, Spread>{matrix.view(), owners.view()});
  std::vector<int> sums(121, 5 * -9);
  std::vector<int> peaks(59, -9);
  const auto at = [](std::vector<int>& values, Index i) -> int& { return values[static_cast<std::size_t>(i)]; };
  matrix.shape.for_each([&](const Extents<2>& index) {
    at(sums, index[0]) += matrix[index];
    at(peaks, index[1]) = std::max(at(peaks, index[1]), matrix[index]);
  });
  matrix.shape.for_each([&](const Extents<2>& index) {
    matrix[index] +=
        3 * at(sums, index[0]) + 5 * at(peaks, index[1]) + static_cast<int>(1000 * (index[0] + 2) + index[1] + 1);
  });
  REQUIRE(matrix.differences() == 0);
  for (Index col = 0; col < 64; ++col) owners[{col}] = 1;
  REQUIRE(owners.differences() == 0);
}

} // namespace

SPACE_TEST("a pipeline and multiply_add give products for any layout, edge and type", "[team]") {
  Random random(31);
  check_products<TestType, Narrow, NarrowSum, LayoutRight, LayoutRight>(random);
  check_products<TestType, Narrow, NarrowSum, LayoutLeft, LayoutLeft>(random);
  check_products<TestType, float, float, LayoutRight, LayoutLeft>(random);
  check_products<TestType, double, double, LayoutLeft, LayoutRight>(random);
}

SPACE_TEST("multiply_add works in a semiring, with a fill beyond the edge", "[team]") {
  Random random(32);
  check_products<TestType, float, float, LayoutRight, LayoutRight, cobble::MinPlus>(random, 1e9F);
}

SPACE_TEST("a register tile is a factor of the next product", "[team]") {
  Random random(33);
  check_chain<TestType, Narrow, NarrowSum>(random);
  check_chain<TestType, float, float>(random);
  check_chain<TestType, double, double>(random);
}

SPACE_TEST("a register tile's rows and columns reduce and broadcast", "[team]") {
  Random random(34);
  check_broadcasts<TestType, cobble::ByBlocks<TestType, 256, int>>(random);
  check_broadcasts<TestType, cobble::ByBlocks<TestType, 256, double>>(random);
  check_broadcasts<TestType, cobble::ByRows<TestType, 256, Narrow>>(random);
}

SPACE_TEST("a launch takes its scratch from the blocks, and reports their instructions", "[team]") {
  using Kernel = PipedProduct<TestType, Narrow, NarrowSum, LayoutRight, LayoutRight, cobble::PlusTimes>;
  const Array<TestType, Narrow, 2> factor(Shape<2>::right({8, 8}), [] { return Narrow{}; });
  const Array<TestType, NarrowSum, 2> c(Shape<2>::right({8, 8}), [] { return NarrowSum{}; });
  cobble::Report report;
  cobble::launch(TestType(), "reported", {.scratch = 48, .report = &report},
                 Kernel{{TestType(), factor.view()}, {TestType(), factor.view()}, c.view(), {8, 8, 64, 64}, 0, 1});
  CHECK(report.kernel == "reported");
  CHECK(report.scratch_bytes == Kernel::Pipeline::bytes + 48);
  CHECK(report.threads == cobble::team_threads<TestType, 128>);
  CHECK(report.occupancy > 0);
  const std::string name = TestType::name();
  CAPTURE(report);
  if (name == "Cuda") CHECK((report.registers > 32 && report.instructions.find("mma") != std::string::npos));
  if (name == "Fibers") CHECK(report.instructions.ends_with(cobble::Team<TestType>::lanes == 64 ? "MFMA" : "WMMA"));
  if (cobble::CpuSpace<TestType>) CHECK(report.instructions == "plain copies; SIMD");
}

TEST_CASE("a grid has each tile once", "[team]") {
  for (const Index rows : {0, 1, 39, 40, 41, 133}) {
    const cobble::TileGrid grid(rows, 20, 5, 7);
    std::multiset<std::pair<Index, Index>> found;
    std::multiset<std::pair<Index, Index>> expected;
    for (Index number = 0; number < grid.count(); ++number) found.insert({grid(number).row, grid(number).col});
    for (Index top = 0; top < rows; top += 5)
      for (Index left = 0; left < 20; left += 7) expected.emplace(top, left);
    REQUIRE(found == expected);
  }
  CHECK(message_of<cobble::Error>([] { cobble::TileGrid(3, 4, 0, 2); }) ==
        "cobble::TileGrid: tiles of 0 x 2 cannot cover 3 x 4");
}
