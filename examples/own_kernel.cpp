// A kernel of your own, made of Cobble's team blocks. It finds an image's edges with the Laplacian and
// each tile's strongest edge, reading every pixel once and by coalesced loads, whatever the image's layout.

#include "support/arguments.hpp"
#include "support/table.hpp"

#include <cobble/team.hpp>

#include <cmath>

namespace {

using cobble::Index;
using Exec = Kokkos::DefaultExecutionSpace;
using Image = Kokkos::View<float**>;

constexpr int side = 32;
using Pixels = cobble::Tile<float, side + 2, side + 2>; // With a halo of one.
using Edges = cobble::Tile<float, side, side>;

void find_edges(const Exec& exec, const Image& image, const Image& edges, const Image& strongest) {
  const auto across = static_cast<Index>(strongest.extent(1));
  const cobble::Launch shape{.teams = static_cast<Index>(strongest.size()),
                             .scratch = Pixels::bytes + Edges::bytes + cobble::team_reduce_bytes<float>};
  cobble::launch(
      exec, "find edges", shape, KOKKOS_LAMBDA(cobble::Team<Exec> team) {
        const Index top = team.index() / across * side;
        const Index left = team.index() % across * side;
        const Pixels in(team);
        const Edges out(team);
        cobble::load(team, image, {top - 1, left - 1}, in); // Zeros outside the image.
        team.barrier();

        float peak = 0;
        for (int cell = team.rank(); cell < side * side; cell += team.size()) {
          const int i = cell / side;
          const int j = cell % side;
          out(i, j) = in(i, j + 1) + in(i + 2, j + 1) + in(i + 1, j) + in(i + 1, j + 2) - 4 * in(i + 1, j + 1);
          peak = cobble::Max{}(peak, std::abs(out(i, j)));
        }
        peak = cobble::team_reduce(team, peak, cobble::Max{}); // Also the barrier that the store needs.
        cobble::store(team, out, {top, left}, edges);
        if (team.rank() == 0) strongest(top / side, left / side) = peak;
      });
}

int run(const program::Arguments& arguments) {
  const Kokkos::ScopeGuard kokkos;
  constexpr int rows = 100;
  constexpr int cols = 150;
  const Image image("image", rows, cols);
  const Image edges("edges", rows, cols);
  const Image strongest("strongest", (rows + side - 1) / side, (cols + side - 1) / side);

  // One bright pixel in a tile's corner, whose edges reach two more tiles through their halos.
  const auto pixels = Kokkos::create_mirror_view(image);
  pixels(side, 2 * side) = 10;
  Kokkos::deep_copy(image, pixels);
  find_edges(Exec(), image, edges, strongest);

  const auto peaks = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), strongest);
  std::vector<program::Record> found;
  for (Index i = 0; i < peaks.extent_int(0); ++i)
    for (Index j = 0; j < peaks.extent_int(1); ++j)
      if (peaks(i, j) > 0)
        found.push_back({{"tile_row", i}, {"tile_col", j}, {"strongest", static_cast<double>(peaks(i, j))}});
  program::print_rows(arguments.json, "tiles", found);
  return 0;
}

} // namespace

int main(int argc, char** argv) {
  return program::guarded([&] {
    return run(program::parse_simple("Finds edges with a kernel made of Cobble's team blocks.", argc, argv));
  });
}
