#include "support/boundary.hpp"

#include <cobble/stencil.hpp>

using namespace test;

namespace {

/// Has no symmetry, but is light enough that the deep kernel does not spill.
template <class T> struct Lopsided {
  KOKKOS_FUNCTION T operator()(const cobble::Window<T, 3>& u) const {
    return u(0, 0, 0) + 2 * u(-1, 0, 0) - u(1, 0, 0) + (u(0, -1, 0) ^ u(0, 0, 1)) - u(0, 1, -1) +
           static_cast<T>(u.step());
  }
};

/// Against the portable kernels, which steps.cpp checks against a plain loop.
template <class T> void check_deep_steps(const Shape<3>& layout, Boundary mode, Index steps) {
  Random random(1);
  const Array<FirstSpace, T, 3> in(layout, [&] { return static_cast<T>(random.bits()); });
  Extents<3> kept = layout.extents;
  for (Index& extent : kept) extent -= mode == Boundary::valid ? 2 * steps : 0;
  Array<FirstSpace, T, 3> out(Shape<3>::right(kept));
  cobble::stencil(FirstSpace(), in.view(), row_major(out), Lopsided<T>{},
                  {.path = Path::portable, .boundary = mode, .steps = steps});
  out.download();
  Kokkos::deep_copy(row_major(out), 0);

  cobble::Report report;
  cobble::stencil(FirstSpace(), in.view(), row_major(out), Lopsided<T>{},
                  {.boundary = mode, .steps = steps, .report = &report});
  CAPTURE(layout, steps, report);
  CHECK(out.differences() == 0);
  // The domains have enough sheets for 160 multiprocessors.
  const cobble::model::Device& device = cobble::Traits<FirstSpace>::device(FirstSpace());
  CHECK((report.kernel == "cobble::stencil::cuda" || device.scratch_per_team < 192 << 10 || device.units > 160));
}

} // namespace

TEST_CASE("deep sheets give what shallow ones do", "[stencil][cuda]") {
  SKIP_UNLESS(expected_kernel<FirstSpace>(Path::automatic) == "cuda", "this kernel is CUDA's");
  check_deep_steps<std::uint64_t>(Shape<3>::right({5, 345, 700}), Boundary::fixed, 7); // The last trip is a step short.
  check_deep_steps<std::uint64_t>(Shape<3>::left({3, 341, 693}), Boundary::wrap, 9);   // It goes to another kernel.
  check_deep_steps<std::uint64_t>(Shape<3>::right({65, 193, 561}), Boundary::wrap, 3); // Two segments of z.
  check_deep_steps<std::uint32_t>(Shape<3>::right({12, 351, 1453}), Boundary::valid, 4);
}
