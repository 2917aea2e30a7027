#include "support/spaces.hpp"

#include <cobble/layout.hpp>
#include <cobble/scan.hpp>
#include <cobble/sort.hpp>

using namespace test;
using cobble::detail::value_at;

namespace {

using Bytes = Kokkos::View<std::uint8_t*>;

/// 0 to 255, again and again.
struct SetCycle {
  KOKKOS_FUNCTION void operator()(Index i) const { x(i) = static_cast<std::uint8_t>(i); }
  Bytes x;
};

struct IsNotZero {
  KOKKOS_FUNCTION bool operator()(std::uint8_t value) const { return value != 0; }
};

struct Xor {
  [[nodiscard]] KOKKOS_FUNCTION std::uint8_t identity() const { return 0; }
  KOKKOS_FUNCTION std::uint8_t operator()(std::uint8_t a, std::uint8_t b) const { return a ^ b; }
};

} // namespace

TEST_CASE("scans, selections, histograms and sorts take more than 2^32 elements", "[scan][huge]") {
  SKIP_UNLESS_HUGE_VIEWS();
  const Kokkos::DefaultExecutionSpace exec;
  constexpr Index cycles = (Index{1} << 24) + (1 << 20);
  constexpr Index size = 256 * cycles;
  const Bytes x("x", size);
  const Bytes out("out", size);
  cobble::for_each_index(exec, x, SetCycle{x});

  cobble::scan(exec, x, Xor{}, out);
  CHECK(value_at(exec, out.data() + (size - 2)) == 255);
  CHECK(cobble::select(exec, x, IsNotZero{}, out) == 255 * cycles);
  CHECK(value_at(exec, out.data() + (255 * cycles - 1)) == 255);
  const Kokkos::View<Index*> counts("counts", 256);
  cobble::histogram(exec, x, counts);
  CHECK(value_at(exec, counts.data() + 255) == cycles);
  cobble::sort(exec, x);
  CHECK(value_at(exec, x.data() + (250 * cycles - 1)) == 249);
  CHECK(value_at(exec, x.data() + (250 * cycles)) == 250);
}
