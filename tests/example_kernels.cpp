// Instantiates the example kernels and the portable product, for the checks of what each GPU's compiler makes of them.

#include "../examples/kernels/attention.cpp"
#include "../examples/kernels/nearest.cpp"
#include "../examples/kernels/product.cpp"
#include "../examples/kernels/spectral.cpp"

#ifdef KOKKOS_ENABLE_HIP
#include <cobble/gemm.hpp>
#endif

using Exec = Kokkos::DefaultExecutionSpace;
using cobble::detail::BrainHalf;
using cobble::detail::Half;
template <class Elements> using Dense = Kokkos::View<Elements, Kokkos::LayoutRight>;

// NOLINTNEXTLINE(misc-use-internal-linkage): the compiler would drop an internal function that nothing calls.
void example_kernels(const Exec& exec, const Dense<float**>& floats, const Dense<double**>& doubles,
                     const Dense<Half**>& halves, const Dense<BrainHalf***>& heads, const Dense<double****>& field) {
  kernels::product(exec, floats, floats, floats);
  kernels::product(exec, doubles, doubles, doubles);
  kernels::product(exec, halves, halves, halves);
  kernels::attention<64>(exec, heads, heads, heads, heads);
  kernels::attention<128>(exec, heads, heads, heads, heads);
  kernels::nearest(exec, floats, floats, Dense<int*>());
  kernels::laplacian(exec, kernels::Derivative<double, 8>{}, Dense<double*****>(), field, field);
#ifdef KOKKOS_ENABLE_HIP
  cobble::matmul(exec, halves, halves, halves);
#endif
}
