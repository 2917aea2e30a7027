#include "simulations/domain.hpp"

#include "pictures/files.hpp"
#include "support/ceilings.hpp"
#include "support/table.hpp"

#include <cobble/mpi/together.hpp>

#include <unistd.h>

#include <iostream>

namespace simulation {
namespace {

cobble::mpi::detail::Ranks world() { return cobble::mpi::detail::Ranks(MPI_COMM_WORLD); }

} // namespace

Runtime::Runtime() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  Kokkos::initialize();
}

Runtime::~Runtime() {
  Kokkos::finalize();
  MPI_Finalize();
}

Block::Block(int cube_side, bool periodic, int thinnest) : side(cube_side) {
  int ranks[3] = {};
  int place[3];
  const int wraps = periodic ? 1 : 0;
  const int periods[] = {wraps, wraps, wraps};
  MPI_Dims_create(world().size(), 3, ranks);
  if (side < ranks[0] * thinnest)
    throw std::invalid_argument("for this many ranks the size must be at least " + std::to_string(ranks[0] * thinnest));
  MPI_Cart_create(MPI_COMM_WORLD, 3, ranks, periods, 0, &comm);
  MPI_Cart_coords(comm, world().rank(), 3, place);
  for (int axis = 0; axis < 3; ++axis) {
    origin[axis] = side * place[axis] / ranks[axis];
    extent[axis] = side * (place[axis] + 1) / ranks[axis] - origin[axis];
  }
}

void Progress::show(Index done, Index steps) {
  if (timer_.seconds() < next_ || world().rank() != 0 || isatty(STDERR_FILENO) == 0) return;
  Exec().fence();
  std::cerr << "\rstep " << done << " of " << steps << std::flush;
  next_ = timer_.seconds() + 0.25;
  shown_ = true;
}

double Progress::stop() {
  Exec().fence();
  if (shown_) std::cerr << "\r\033[K";
  return timer_.seconds();
}

void write_picture(const Block& block, const Field<const float>& values, const std::string& path) {
  const int side = block.side;
  const Kokkos::View<float**, Kokkos::LayoutRight, Kokkos::HostSpace> plane("plane", side, side);
  if (const int i = side / 2 - block.origin[0]; i >= 0 && i < block.extent[0]) {
    const auto own =
        Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), Kokkos::subview(values, i, Kokkos::ALL, Kokkos::ALL));
    for (int j = 0; j < block.extent[1]; ++j)
      for (int k = 0; k < block.extent[2]; ++k) plane(block.origin[1] + j, block.origin[2] + k) = own(j, k);
  }
  MPI_Allreduce(MPI_IN_PLACE, plane.data(), side * side, MPI_FLOAT, MPI_SUM, block.comm);

  cobble::mpi::together(block.comm, [&] {
    if (world().rank() != 0) return;
    const std::span<const float> cells(plane.data(), plane.size());
    float largest = std::numeric_limits<float>::min();
    for (const float value : cells) largest = std::max(largest, std::abs(value));
    pictures::Picture picture{side, side, 3, {}};
    for (const float value : cells) {
      const auto fading = [&](float share) {
        return static_cast<std::uint8_t>(share > 0 ? 255 * (1 - std::min(share, 1.0F)) : 255);
      };
      picture.bytes.insert(picture.bytes.end(),
                           {fading(-value / largest), fading(std::abs(value) / largest), fading(value / largest)});
    }
    pictures::write(picture, path);
  });
}

int report(const Block& block, const pictures::SimulationArguments& arguments, const Outcome& outcome) {
  // All ranks copy at once, so those that share a memory share its ceiling too.
  MPI_Barrier(block.comm);
  double ceiling = program::copy_bytes_per_second(Exec());
  MPI_Allreduce(MPI_IN_PLACE, &ceiling, 1, MPI_DOUBLE, MPI_SUM, block.comm);
  const bool is_right = outcome.error <= outcome.tolerance;
  if (world().rank() != 0) return is_right ? 0 : 1;

  const double rate = std::pow(block.side, 3) * static_cast<double>(outcome.steps) / outcome.seconds;
  program::print_rows(arguments.json, "runs",
                      {{{"file", arguments.out},
                        {"ranks", std::int64_t{world().size()}},
                        {"steps", outcome.steps},
                        {"Gcell/s", rate / 1e9},
                        {"share_of_ceiling", rate * outcome.bytes_of_cell / ceiling},
                        {outcome.error_name, outcome.error}}});
  if (!is_right) std::cerr << "error: the " << outcome.error_name << " is above " << outcome.tolerance << '\n';
  return is_right ? 0 : 1;
}

} // namespace simulation
