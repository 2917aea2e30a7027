// Instantiates every call, for the checks that only compile: strict warnings, and back ends without a device.

#include <cobble/cobble.hpp>

namespace cg = cobble::graph;
using Exec = Kokkos::DefaultExecutionSpace;

// NOLINTBEGIN(misc-use-internal-linkage): the compiler would drop internal functions that nothing calls.

template <class T> void dense_calls(const Exec& exec, const Kokkos::View<T**>& a, const Kokkos::View<T>& scalar) {
  cobble::sum(exec, cobble::transposed(a));
  cobble::reduce(exec, a, cobble::Product{}, scalar);
  cobble::transform_reduce(exec, a, a, cobble::Max{}, cobble::Sum{});
  cobble::dot(exec, a, a, scalar);
  cobble::norm2(exec, a);
  cobble::argmin(exec, a);
  if constexpr (std::floating_point<T>) cobble::exact_sum(exec, a);
  const auto row = Kokkos::subview(a, 0, Kokkos::ALL);
  cobble::reduce_axis(exec, a, 0, cobble::Sum{}, row);
  cobble::segmented_reduce(exec, row, Kokkos::View<unsigned*>(), cobble::Min{}, row);
  cobble::for_each_index(exec, a, KOKKOS_LAMBDA(cobble::Index i, cobble::Index j) { a(i, j) = 0; });
  cobble::copy(exec, a, Kokkos::View<double**>());
  cobble::permute(exec, a, a, {1, 0});
  cobble::transpose(exec, a, a);
  cobble::gemm(exec, 2, a, a, 1, a);
  cobble::matmul(
      exec, Kokkos::View<T***>(), a, Kokkos::View<T***>(), cobble::MinPlus{},
      cobble::epilogue(KOKKOS_LAMBDA(T product, cobble::Index i, cobble::Index j) { return product > a(i, j); }));
  const cobble::Constant<T, 2> pair{1, 2};
  cobble::resample(
      exec, cobble::Texture(exec, a), a,
      KOKKOS_LAMBDA(cobble::Index i, cobble::Index j) { return (Kokkos::Array<cobble::Index, 2>{i, j}); });
  cobble::correlate(exec, a, Kokkos::View<float**, Kokkos::HostSpace>(), a);
  cobble::convolve(exec, a, cobble::separable(row, row), a);
  cobble::stencil(exec, a, a, KOKKOS_LAMBDA(const cobble::Window<T, 2>& u) { return u(0, 1) * pair[u.index(0) % 2]; });
}

template void dense_calls(const Exec&, const Kokkos::View<float**>&, const Kokkos::View<float>&);
template void dense_calls(const Exec&, const Kokkos::View<std::int16_t**>&, const Kokkos::View<std::int16_t>&);

void graph_calls(const Exec& exec, const Kokkos::View<unsigned*>& ends) {
  const auto pattern = cg::Pattern::parse("triangle");
  for (const auto& graph :
       {cg::read(exec, "-"), cg::rmat(exec, 4), cg::from_edges(exec, ends, ends), cg::from_csr(exec, ends, ends)}) {
    cg::write(exec, cg::with_labels(exec, graph, ends), "-");
    cg::count(exec, graph, pattern);
    cg::count_cliques(exec, graph);
    cg::count_motifs(exec, graph, 4);
    cg::count_per_vertex(exec, graph, pattern, ends);
    cg::for_each_match(exec, graph, pattern, KOKKOS_LAMBDA(const cg::Match& match) { ends(match[0]) = 1; });
    cg::list(exec, graph, pattern, [](const cg::Matches& /*matches*/) {});
    cg::frequent_subgraphs(exec, graph, 2, 1);
    cg::plan(pattern, graph);
  }
  cobble::release_workspace(exec);
}

// NOLINTEND(misc-use-internal-linkage)
