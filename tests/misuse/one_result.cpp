// Must not compile: for several outputs a Kokkos::Array with a cell for each
#include <cobble/stencil.hpp>

struct Single {
  KOKKOS_FUNCTION float operator()(const cobble::Window<float, 1>& u) const { return u(1); }
};

void misuse(const Kokkos::View<float*>& in, const Kokkos::View<float*>& a, const Kokkos::View<float*>& b) {
  cobble::stencil(Kokkos::DefaultExecutionSpace(), cobble::inputs(in), cobble::outputs(a, b), Single{});
}
