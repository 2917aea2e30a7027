// The calls of each family, on mdspans. Their kernels are those of the same calls on views.

#include "support/catch.hpp"
#include "whole/workload.hpp"

using namespace test;

#ifdef KOKKOS_ENABLE_IMPL_MDSPAN

namespace {

template <class Layout = Kokkos::layout_right, class T, class... Sizes>
auto span_of(const Kokkos::View<T*>& memory, Sizes... sizes) {
  return Kokkos::mdspan<T, Kokkos::dextents<int, sizeof...(Sizes)>, Layout>(memory.data(), sizes...);
}

template <class T> Kokkos::View<T*> on_device(const std::vector<T>& values) {
  const Kokkos::View<T*> memory("memory", values.size());
  Kokkos::deep_copy(memory, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return memory;
}

template <class T> std::vector<T> on_host(const Kokkos::View<T*>& memory) {
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), memory);
  return {copy.data(), copy.data() + copy.size()};
}

} // namespace

TEST_CASE("calls take an mdspan in the place of a view", "[mdspan]") {
  using Floats = std::vector<float>;
  const Exec exec;
  const auto numbers = on_device<float>({3, 1, 2, 6, 4, 5});
  const auto x = span_of(numbers, 2, 3);
  const auto six = on_device(Floats(6));
  const auto two = on_device(Floats(2));

  CHECK(cobble::sum(exec, x) == 21);
  CHECK(cobble::argmax(exec, span_of<Kokkos::layout_left>(numbers, 2, 3)).index == 4);
  CHECK(cobble::dot(exec, numbers.to_mdspan(), numbers) == 91);
  cobble::reduce_axis(exec, x, 1, cobble::Max{}, span_of(two, 2));
  CHECK(on_host(two) == Floats{3, 6});
  cobble::matmul(exec, x, span_of(numbers, 3), span_of(two, 2));
  CHECK(on_host(two) == Floats{14, 32});
  cobble::copy(exec, cobble::transposed(x), span_of(six, 3, 2));
  CHECK(on_host(six) == Floats{3, 6, 1, 4, 2, 5});
  cobble::correlate(exec, x, span_of(numbers, 1, 1), span_of(six, 2, 3));
  CHECK(on_host(six) == Floats{9, 3, 6, 18, 12, 15});
  cobble::stencil(exec, span_of(numbers, 3, 2), span_of(six, 3, 2), Spread{}, {.boundary = cobble::Boundary::wrap});
  CHECK(on_host(six) == Floats{3, 5.5F, 3.5F, 3, 2.5F, 3.5F});
  cobble::resample(exec, cobble::Texture(exec, x), span_of(two, 2, 1), Halve{});
  CHECK(on_host(two) == Floats{3, 6});
  cobble::scan(exec, span_of(numbers, 6), cobble::Max{}, span_of(six, 6));
  CHECK(on_host(six) == Floats{3, 3, 3, 6, 6, 6});
  cobble::sort(exec, span_of(numbers, 6));
  CHECK(on_host(numbers) == Floats{1, 2, 3, 4, 5, 6});
  const auto from = on_device<int>({0, 1, 2});
  const auto to = on_device<int>({1, 2, 0});
  CHECK(cobble::graph::from_edges(exec, span_of(from, 3), span_of(to, 3)).edges() == 3);
  CHECK_ERROR("an unlabelled view (2 x 3) overlaps the input", cobble::copy(exec, x, x));
}

#else

TEST_CASE("calls take an mdspan in the place of a view", "[mdspan]") {
  SKIP_UNLESS(false, "this Kokkos has no mdspan");
}

#endif
