// Run by mpiexec with 1 to 6 ranks. Each draws the same domain, steps all of it by a plain loop, and checks its block.

#include "mpi/world.hpp"
#include "stencil/simulation.hpp"

#include <cobble/mpi.hpp>

using namespace test;
using cobble::inputs;
using cobble::outputs;

namespace {

using Device = Kokkos::DefaultExecutionSpace;

/// A grid of all ranks, with their prime factors on random axes and blocks of random extents.
template <std::size_t Rank> struct RankGrid {
  RankGrid(Random& random, const std::array<bool, Rank>& periodic, Index thinnest, Index thickest) {
    int periods[Rank];
    std::fill_n(ranks, Rank, 1);
    std::copy(periodic.begin(), periodic.end(), periods);
    for (int left = world.size, factor = 2; left > 1; ++factor)
      for (; left % factor == 0; left /= factor) ranks[random.between(0, Rank - 1)] *= factor;
    MPI_Cart_create(MPI_COMM_WORLD, Rank, ranks, periods, 0, &comm);
    MPI_Cart_coords(comm, world.rank, Rank, place);
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      for (int block = 0; block < ranks[axis]; ++block) {
        const Index extent = random.between(thinnest, thickest);
        if (block == place[axis]) origin[axis] = whole[axis], own[axis] = extent;
        whole[axis] += extent;
      }
    }
  }
  RankGrid(const RankGrid&) = delete;
  RankGrid& operator=(const RankGrid&) = delete;
  ~RankGrid() { MPI_Comm_free(&comm); }

  MPI_Comm comm = MPI_COMM_NULL;
  int ranks[Rank];
  int place[Rank];
  Extents<Rank> whole{};
  Extents<Rank> origin{};
  Extents<Rank> own{};
};

template <std::size_t Rank, int Radius> void check_blocks(Index thick, Index most_steps) {
  Random random(Rank);
  for (int trial = 0; trial < 14; ++trial) {
    const auto modes = random_modes<Rank>(random, trial, 7);
    std::array<bool, Rank> periodic{};
    bool drops = false;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      periodic[axis] = modes[axis].low == Boundary::wrap;
      drops = drops || modes[axis].low == Boundary::valid || modes[axis].high == Boundary::valid;
    }
    // Thick blocks fuse their steps.
    const Index steps = random.between(1, most_steps);
    const Index thinnest = std::max(trial % 3 == 0 ? thick : Radius, drops ? steps * Radius : 0);
    const RankGrid<Rank> grid(random, periodic, thinnest, thinnest + 5);
    Simulation<Rank, Radius> plain(random, grid.whole, modes);
    const auto u = plain.template field<Device>(0, Shape<Rank>::random(random, grid.own), grid.origin);
    const auto v = plain.template field<Device>(1, Shape<Rank>::right(grid.own), grid.origin);
    const auto w = plain.template field<Device>(2, Shape<Rank>::left(grid.own), grid.origin);
    const std::uint64_t terms = plain.run(steps);

    Extents<Rank> corner;
    Extents<Rank> kept;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      const Index dropped = modes[axis].low == Boundary::valid ? steps * Radius : 0;
      corner[axis] = std::max<Index>(grid.origin[axis] - dropped, 0);
      kept[axis] = std::max<Index>(
          std::min(grid.origin[axis] + grid.own[axis] - dropped, plain.kept_extents()[axis]) - corner[axis], 0);
    }
    Array<Device, Word, Rank> next_u(Shape<Rank>::right(kept));
    Array<Device, Word, Rank> next_v(Shape<Rank>::left(kept));
    const auto found = cobble::mpi::stencil<Radius>(
        grid.comm, Device(), inputs(u.view(), cobble::centre(v.view()), w.view()),
        outputs(row_major(next_u), next_v.view()), Coupled<Rank, Radius>{},
        cobble::reducing(cobble::Sum{}, CoupledTerm{}),
        {.path = nth_path(trial / 2), .boundary = listed(modes), .fill = {3, 0, 5}, .steps = steps});
    plain.expect(0, next_u, corner);
    plain.expect(1, next_v, corner);
    CAPTURE(trial, world.rank, u.shape, described(modes), steps);
    CHECK(next_u.differences() + next_v.differences() == 0);
    CHECK(found == terms);
    random = Random(static_cast<std::uint64_t>(trial)); // The layouts of blocks drew unlike numbers of values.
  }
}

/// Its products could be fused with its sums in several ways.
struct Diffuse {
  KOKKOS_FUNCTION float operator()(const cobble::Window<float, 2>& u) const {
    return 0.31F * u(0, 0) + 0.17F * u(-1, 0) + 0.17F * u(1, 0) + 0.173F * (u(0, -1) + u(0, 1));
  }
};

} // namespace

TEST_CASE("blocks step as the whole domain does", "[steps]") {
  check_blocks<2, 1>(33, 9);
  check_blocks<3, 2>(9, 3);
}

TEST_CASE("blocks of floats get the bits that one process does", "[steps]") {
  Random random(4);
  const RankGrid<2> grid(random, {true, false}, 70, 190);
  const Array<Device, float, 2> start(Shape<2>::right(grid.whole), [&] { return static_cast<float>(random.real()); });
  Array<Device, float, 2> end(start.shape);
  cobble::stencil(Device(), inputs(start.view()), outputs(row_major(end)), Diffuse{},
                  {.boundary = {Boundary::wrap, Boundary::fixed}, .steps = 21});
  end.download();

  const auto own_part = [&](const auto& all) {
    return [&](const Extents<2>& at) { return all[{at[0] + grid.origin[0], at[1] + grid.origin[1]}]; };
  };
  const Array<Device, float, 2> block(Shape<2>::right(grid.own), own_part(start));
  Array<Device, float, 2> next(block.shape);
  cobble::mpi::stencil(grid.comm, Device(), inputs(block.view()), outputs(row_major(next)), Diffuse{}, {.steps = 21});
  next.shape.for_each([&](const Extents<2>& at) { next[at] = own_part(end)(at); });
  CHECK(next.differences() == 0);
}

TEST_CASE("blocks that cannot be stepped are refused on all ranks", "[steps]") {
  const int ranks[] = {world.size, 1};
  const int periods[] = {0, 1};
  MPI_Comm line = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 2, ranks, periods, 0, &line);
  const bool is_last = world.rank + 1 == world.size;
  const auto step = [&](MPI_Comm comm, const Extents<2>& in, const Extents<2>& out,
                        const cobble::StencilOptions& options = {}) {
    const Array<Device, float, 2> to(Shape<2>::right(out));
    try {
      cobble::mpi::stencil(comm, Device(),
                           inputs(Array<Device, float, 2>(Shape<2>::right(in), [] { return 1.0F; }).view()),
                           outputs(row_major(to)), Diffuse{}, options);
    } catch (const cobble::Error&) {
      CHECK(to.differences() == 0);
      throw;
    }
  };
  CHECK_ERROR("is not Cartesian", step(MPI_COMM_WORLD, {4, 4}, {4, 4}));
  CHECK_ERROR("(4 x 5) must be 4 x 4", step(line, {4, 4}, {4, is_last ? 5 : 4}));
  CHECK_ERROR("axis 0 can wrap only if", step(line, {4, 4}, {4, 4}, {.boundary = Boundary::wrap}));
  CHECK_ERROR("axis 1 of the communicator is periodic", step(line, {4, 4}, {4, 4}, {.boundary = Boundary::mirror}));
  if (world.size > 1) {
    const Extents<2> wider{4, is_last ? 5 : 4};
    const Extents<2> empty{is_last ? 0 : 4, 4};
    CHECK_ERROR("the blocks do not fit together: along axis 1", step(line, wider, wider));
    CHECK_ERROR("has 0 cells, fewer than a halo of 1", step(line, empty, empty));
    CHECK_ERROR("the ranks' arguments differ", step(line, {4, 4}, {4, 4}, {.steps = is_last ? 2 : 1}));
  }
  MPI_Comm_free(&line);
}

namespace {

struct OwnIndex {
  KOKKOS_FUNCTION Index operator()(Index i) const { return i; }
};

} // namespace

TEST_CASE("reductions span the ranks", "[steps]") {
  namespace mpi = cobble::mpi;
  const int n = world.size;
  // Rank r has r elements, which are all r.
  const auto own =
      array_of<Device>(std::vector(static_cast<std::size_t>(world.rank), static_cast<std::int8_t>(world.rank)));
  CHECK(mpi::sum(MPI_COMM_WORLD, Device(), own.view()) == (n - 1) * n * (2 * n - 1) / 6);
  CHECK(mpi::dot(MPI_COMM_WORLD, Device(), own.view(), own.view()) == (n - 1) * (n - 1) * n * n / 4);
  CHECK(mpi::reduce(MPI_COMM_WORLD, Device(), own.view(), cobble::Max{}) == (n == 1 ? -128 : n - 1));
  CHECK(mpi::reduce_each_index(MPI_COMM_WORLD, Device(), own.view(), cobble::Sum{}, OwnIndex{}) ==
        (n - 2) * (n - 1) * n / 6);
  const double norm = mpi::norm2(MPI_COMM_WORLD, Device(), array_of<Device, double>({3e300, -4e300}).view());
  CHECK(std::abs(norm / (5e300 * std::sqrt(n)) - 1) < 1e-14);
  const auto longer = array_of<Device>(std::vector<std::int8_t>(world.rank + 1 == n ? 9 : own.view().size()));
  CHECK_ERROR("(9) must be", mpi::dot(MPI_COMM_WORLD, Device(), own.view(), longer.view()));
}
