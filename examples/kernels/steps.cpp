// The steps of docs/team.md that lead up to product.cpp. Each is C = A B for floats, and is given a tile of C.

#include <cobble/team.hpp>

namespace kernels {
namespace {

template <class Matrix> struct Operands {
  Matrix a;
  Matrix b;
  Matrix c;
  cobble::TileGrid grid;
};

/// Step 1: each thread reads a row of A and a column of B from memory.
template <class Exec, class Matrix> struct FromMemory : Operands<Matrix> {
  static constexpr int side = 32;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const auto [top, left] = this->grid(team.index());
    for (int n = team.rank(); n < side * side; n += team.size()) {
      const cobble::Index i = top + n / side;
      const cobble::Index j = left + n % side;
      if (i >= this->c.extent_int(0) || j >= this->c.extent_int(1)) continue;
      float sum = 0;
      for (int k = 0; k < this->a.extent_int(1); ++k) sum += this->a(i, k) * this->b(k, j);
      this->c(i, j) = sum;
    }
  }
};

/// Step 2: the team loads tiles to scratch, where each factor serves 32 sums.
template <class Exec, class Matrix> struct FromScratch : Operands<Matrix> {
  static constexpr int threads = 256;
  static constexpr int side = 32;
  using Tile = cobble::Tile<float, side, side, 4>;
  using Blocks = cobble::Blocks<Tile, Tile>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const cobble::Origin corner = this->grid(team.index());
    const Tile x(team);
    const Tile y(team);
    cobble::PerThread<Exec, float, side * side, threads> sums(team);
    for (int first = 0; first < this->a.extent_int(1); first += side) {
      cobble::load(team, this->a, {corner.row, first}, x);
      cobble::load(team, this->b, {first, corner.col}, y);
      team.barrier();
      sums.for_each([&](float& sum, int n) {
        for (int k = 0; k < side; ++k) sum += x(n / side, k) * y(k, n % side);
      });
      team.barrier();
    }
    sums.for_each([&](float sum, int n) { x(n / side, n % side) = sum; });
    team.barrier();
    cobble::store(team, x, corner, this->c);
  }
};

/// Step 3: the sums are a register tile, so each factor that a thread reads from scratch serves 8 of them.
template <class Exec, class Matrix> struct InRegisters : Operands<Matrix> {
  static constexpr int threads = 256;
  static constexpr int side = 128;
  using A = cobble::SwizzledTile<Exec, float, side, 32>;
  using B = cobble::SwizzledTile<Exec, float, 32, side>;
  using Sums = cobble::RegisterTile<float, side, side, cobble::ByBlocks<Exec, threads, float>>;
  using Blocks = cobble::Blocks<A, B, Sums>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const auto [top, left] = this->grid(team.index());
    const A x(team);
    const B y(team);
    Sums sums(team);
    for (int first = 0; first < this->a.extent_int(1); first += A::cols) {
      cobble::load(team, this->a, {top, first}, x);
      cobble::load(team, this->b, {first, left}, y);
      team.barrier();
      cobble::multiply_add(team, x, y, sums);
      team.barrier();
    }
    cobble::store(team, sums, {top, left}, this->c);
  }
};

template <template <class, class> class Step, class Exec, class Matrix>
void product_by(const Exec& exec, const Matrix& a, const Matrix& b, const Matrix& c) {
  using Kernel = Step<Exec, Matrix>;
  const cobble::TileGrid grid(c.extent_int(0), c.extent_int(1), Kernel::side, Kernel::side);
  cobble::launch(exec, "a step", {.teams = grid.count()}, Kernel{{a, b, c, grid}});
}

} // namespace
} // namespace kernels
