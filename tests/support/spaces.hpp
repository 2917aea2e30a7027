#pragma once

#include "support/catch.hpp"

#include <cobble/backend.hpp>

#ifdef COBBLE_TEST_FIBERS
#include "fibers/async_copy.hpp"
#include "fibers/matrix_core.hpp"
#endif

#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace test {

using cobble::Index;
using cobble::Path;

template <class Tuple, class... More> struct Distinct {
  using type = Tuple;
};
template <class... Kept, class Next, class... More>
struct Distinct<std::tuple<Kept...>, Next, More...>
    : Distinct<std::conditional_t<(std::is_same_v<Kept, Next> || ...), std::tuple<Kept...>, std::tuple<Kept..., Next>>,
               More...> {};

/// Every enabled execution space: Kokkos allows one for a device, one parallel on the host, and Serial.
#if defined(COBBLE_TEST_FIBERS)
using Spaces = std::tuple<Fibers<32>, Fibers<64>>;
#elif defined(COBBLE_TEST_DEFAULT_SPACE_ONLY)
using Spaces = std::tuple<Kokkos::DefaultExecutionSpace>;
#elif defined(KOKKOS_ENABLE_SERIAL)
using Spaces =
    Distinct<std::tuple<>, Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace, Kokkos::Serial>::type;
#else
using Spaces = Distinct<std::tuple<>, Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>::type;
#endif

/// A GPU, if there is one.
using FirstSpace = std::tuple_element_t<0, Spaces>;

#ifdef COBBLE_TEST_FIBERS
inline constexpr Path paths[] = {Path::portable}; // No kernel is tuned for them.
#else
inline constexpr Path paths[] = {Path::automatic, Path::portable};
#endif

constexpr Path nth_path(std::integral auto n) { return paths[static_cast<std::size_t>(n) % std::size(paths)]; }

/// The last part of the name of the kernel that a path should choose where CUDA has a tuned one.
template <class Exec> std::string expected_kernel(Path path) {
  if (path == Path::portable) return "portable";
  if (cobble::CpuSpace<Exec>) return "host";
  return std::string(Exec::name()) == "Cuda" ? "cuda" : "portable";
}

template <class Exec> std::vector<Exec> two_instances() {
#if KOKKOS_VERSION >= 40000
  // Kokkos cannot divide an OpenMP instance of one thread.
  if (Exec().concurrency() > 1 || std::string(Exec::name()) != "OpenMP")
    return Kokkos::Experimental::partition_space(Exec(), std::vector{1, 1});
#endif
  return {Exec(), Exec()};
}

/// Views of over 2^32 elements need a real GPU's memory and speed.
template <class Exec> bool takes_huge_views() {
  constexpr int units_of_a_large_gpu = 80;
  return cobble::GpuSpace<Exec> && cobble::Traits<Exec>::device(Exec()).units >= units_of_a_large_gpu;
}

} // namespace test

/// A test case that runs on each execution space, as `TestType`.
#define SPACE_TEST(name, tags) TEMPLATE_LIST_TEST_CASE(name, tags, test::Spaces)

/// A test case for the default space, skipped unless that takes huge views.
#define SKIP_UNLESS_HUGE_VIEWS()                                                                                       \
  SKIP_UNLESS(test::takes_huge_views<Kokkos::DefaultExecutionSpace>(), "this needs a large GPU")
