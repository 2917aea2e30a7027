// Must not compile: the columns of a must be as many as the rows of b
#include <cobble/team.hpp>

using Exec = Kokkos::DefaultExecutionSpace;

void misuse(const cobble::Team<Exec>& team) {
  cobble::RegisterTile<float, 64, 64, cobble::ByBlocks<Exec, 128, float>> sums(team);
  cobble::multiply_add(team, cobble::Tile<float, 64, 16>(team), cobble::Tile<float, 32, 64>(team), sums);
}
