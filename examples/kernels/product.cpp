// A matrix product. Each team keeps a tile of C in its registers, while a pipeline brings the tiles of A and B that
// it needs to scratch.

#include <cobble/team.hpp>

#include <stdexcept>

namespace kernels {
namespace {

template <class Exec, class A, class B, class C> struct Product {
  using T = typename A::non_const_value_type;
  static constexpr bool narrow = cobble::GpuSpace<Exec> && sizeof(T) == 8; // Doubles take two registers each.
  static constexpr int threads = narrow ? 128 : 256;
  static constexpr int rows = 128;
  static constexpr int cols = narrow ? 64 : 256;
  static constexpr int depth = (cobble::GpuSpace<Exec> ? 128 : 512) / sizeof(T);

  using FromA = cobble::TileSource<Exec, T, rows, depth, typename A::array_layout>;
  using FromB = cobble::TileSource<Exec, T, depth, cols, typename B::array_layout>;
  using Pipeline = cobble::Pipeline<threads, 4, FromA, FromB>;
  using Sums = cobble::RegisterTile<cobble::SumOf<T>, rows, cols, cobble::ByBlocks<Exec, threads, T>>;
  using Blocks = cobble::Blocks<Pipeline, Sums>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const auto [top, left] = grid(team.index());
    const Pipeline tiles(team, a.tiles({top, 0}, {0, depth}), b.tiles({0, left}, {depth, 0}));
    Sums sums(team);
    cobble::for_each_phase(
        team, phases, [&](cobble::Index, const auto& x, const auto& y) { cobble::multiply_add(team, x, y, sums); },
        tiles);
    cobble::store(team, sums, {top, left}, c);
  }

  FromA a;
  FromB b;
  C c;
  cobble::TileGrid grid;
  cobble::Index phases;
};

/// C = A B, for matrices of any layout.
template <class Exec, class A, class B, class C>
void product(const Exec& exec, const A& a, const B& b, const C& c, cobble::Report* report = nullptr) {
  if (a.extent(0) != c.extent(0) || a.extent(1) != b.extent(0) || b.extent(1) != c.extent(1))
    throw std::invalid_argument("product: the matrices do not fit each other");
  using Kernel = Product<Exec, A, B, C>;
  const cobble::TileGrid grid(c.extent_int(0), c.extent_int(1), Kernel::rows, Kernel::cols);
  cobble::launch(exec, "product", {.teams = grid.count(), .report = report},
                 Kernel{{exec, a}, {exec, b}, c, grid, cobble::tiles_in(a.extent_int(1), Kernel::depth)});
}

} // namespace
} // namespace kernels
