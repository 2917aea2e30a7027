// Must not compile: the origin needs an index for each axis of the view
#include <cobble/team.hpp>

void misuse(const cobble::Team<Kokkos::DefaultExecutionSpace>& team, const Kokkos::View<float***>& batch) {
  cobble::load(team, batch, {3, 4}, cobble::TensorTile<float, 8, 8>(team));
}
