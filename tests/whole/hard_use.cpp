#include "support/spaces.hpp"
#include "support/tools.hpp"
#include "whole/workload.hpp"

#include <thread>

using namespace test;

namespace {

/// While it lives, the pool is empty and cannot grow by more than a small block after `granted` large ones.
class ShortOfMemory {
public:
  explicit ShortOfMemory(int granted = 0) {
    left = granted;
    cobble::release_workspace(Exec());
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* at, std::uint64_t bytes) {
          if (std::string_view(label) != "cobble::workspace" || bytes <= 8192 || left-- > 0) return;
          refused.emplace_back(const_cast<void*>(at), bytes);
          throw std::bad_alloc();
        });
  }
  ShortOfMemory(const ShortOfMemory&) = delete;
  ShortOfMemory& operator=(const ShortOfMemory&) = delete;
  ~ShortOfMemory() {
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    for (const auto& [at, bytes] : std::exchange(refused, {})) Exec::memory_space().deallocate(at, bytes);
  }

private:
  static inline int left = 0;
  static inline std::vector<std::pair<void*, std::size_t>> refused;
};

} // namespace

TEST_CASE("two source files make the same calls", "[whole]") {
  const Workload work(1);
  work.start(Exec(), Path::automatic);
  CHECK(work.was_right(Exec()));
  CHECK(mines_rightly(Exec(), 12));
  CHECK(other_file_is_right());
}

TEST_CASE("repeated dense calls make no fence, allocation or copy, and keep to their instance", "[whole]") {
  const Exec exec = two_instances<Exec>()[1];
  const Workload work(1);
  for (const Path path : paths) {
    work.start(exec, path);
    const ToolsLog log;
    work.start(exec, path);
    CAPTURE(ToolsLog::others);
    CHECK(ToolsLog::others.empty());
    CHECK(ToolsLog::kernels.size() >= 8);
    for (const std::string& kernel : ToolsLog::kernels) CHECK(kernel.starts_with("cobble::"));
    CHECK(ToolsLog::instances == std::set{Kokkos::Tools::Experimental::device_id(exec)});
    CHECK(work.was_right(exec));
  }
}

TEST_CASE("graph calls keep to their instance", "[whole]") {
  const Exec exec = two_instances<Exec>()[1];
  const ToolsLog log;
  CHECK(mines_rightly(exec, 20));
  for (const std::string& kernel : ToolsLog::kernels) CHECK(kernel.starts_with("cobble::"));
  CHECK(ToolsLog::instances == std::set{Kokkos::Tools::Experimental::device_id(exec)});
}

TEST_CASE("host threads use every family at once, each on its own instance", "[whole]") {
  const auto instances = two_instances<Exec>();
  const Workload works[] = {Workload(1), Workload(0.5F)};
  int wrong[] = {0, 0};
  const auto run = [&](std::size_t me) {
    for (std::size_t round = 0; round < 6; ++round) {
      works[me].start(instances[me], nth_path(round + me));
      if (round % 3 == me) cobble::release_workspace(instances[me]);
      wrong[me] +=
          mines_rightly(instances[me], static_cast<int>(10 + round + me)) && works[me].was_right(instances[me]) ? 0 : 1;
    }
  };
  std::thread other(run, 1);
  run(0);
  other.join();
  CHECK(wrong[0] == 0);
  CHECK(wrong[1] == 0);
}

TEST_CASE("instances that come and go share the pool", "[whole]") {
  const Workload work(1);
  const auto run_on_new_instance = [&](std::size_t round) {
    const Exec exec = two_instances<Exec>()[round % 2];
    work.start(exec, Path::automatic);
    CHECK(work.was_right(exec));
    exec.fence();
  };
  run_on_new_instance(0);
  const ToolsLog log;
  for (std::size_t round = 0; round < 20; ++round) run_on_new_instance(round);
  CHECK(ToolsLog::allocations == 0);
}

#ifndef __SANITIZE_ADDRESS__ // AddressSanitizer ends the program at a failed operator new.
TEST_CASE("a graph that no memory holds is an error, after which the library works", "[whole][memory]") {
  CHECK_ERROR("cobble::graph::rmat: cannot allocate", cobble::graph::rmat(Exec(), 30, {.edge_factor = 1 << 20}));
  CHECK(other_file_is_right());
}
#endif

TEST_CASE("a filter whose allocation fails writes nothing, and names itself", "[whole][memory]") {
  const Kokkos::View<float**> in("in", 40, 50);
  const Kokkos::View<float**> out("out", 40, 50);
  const Kokkos::View<float*> taps("taps", 20); // A GPU has one pass only for odd numbers.
  Kokkos::deep_copy(in, 1.0F);
  const ShortOfMemory shortage;
  CHECK_ERROR("cobble::correlate: cannot allocate",
              cobble::correlate(Exec(), in, cobble::separable(taps, taps), out, {.boundary = cobble::Boundary::fixed}));
  CHECK(cobble::sum(Exec(), out) == 0);
}

TEST_CASE("a sort or histogram whose allocation fails writes nothing", "[whole][memory]") {
  constexpr int size = cobble::GpuSpace<Exec> ? 500000 : 100000; // A GPU merges fewer, with one allocation.
  const Kokkos::View<float*> keys("keys", size);
  const Kokkos::View<int*> out("out", size);
  const auto counts = Kokkos::subview(out, std::pair(0, 5000));
  const auto falling = Kokkos::create_mirror(keys);
  for (int i = 0; i < size; ++i) falling(i) = static_cast<float>(size - i);
  const auto is_untouched = [&] {
    const auto now = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), keys);
    return std::equal(now.data(), now.data() + size, falling.data()) &&
           cobble::reduce(Exec(), out, cobble::Max{}) == -1;
  };
  // Each of its allocations fails in turn.
  const auto check = [&](const std::function<void()>& call) {
    Kokkos::deep_copy(keys, falling);
    Kokkos::deep_copy(out, -1);
    for (int granted = 0;; ++granted) {
      const std::string error = message_of<cobble::Error>([&] {
        const ShortOfMemory shortage(granted);
        call();
      });
      const bool failed = error.find(": cannot allocate") != std::string::npos;
      CAPTURE(granted, error);
      REQUIRE(is_untouched() == failed);
      if (!failed) return granted;
    }
  };
  for (const Path path : paths) {
    CHECK(check([&] { cobble::sort(Exec(), keys, {.path = path}); }) >= 1);
    CHECK(check([&] { cobble::argsort(Exec(), keys, out, {.path = path}); }) >= 3);
  }
  check([&] { cobble::histogram(Exec(), keys, cobble::Bins{0, size}, counts); });
}

TEST_CASE("a full device is an error that writes nothing, after which the library works", "[whole][memory][huge]") {
  SKIP_UNLESS_HUGE_VIEWS();
  const Exec exec;
  const Kokkos::View<float**> in("in", 8192, 8192);
  const Kokkos::View<float**> out("out", 8192, 8192);
  Kokkos::deep_copy(in, 1.0F);
  const auto step = [&] { cobble::stencil(exec, in, out, Spread{}, {.steps = 20}); };
  cobble::release_workspace(exec);
  {
    std::vector<Kokkos::View<char*>> hoard;
    for (Index bytes = Index{1} << 38; bytes >= 1 << 26;) {
      try {
        hoard.emplace_back(cobble::detail::allocate<char, Exec::memory_space>(exec, "hoard", bytes));
      } catch (const cobble::Error&) {
        bytes /= 2;
      }
    }
    CHECK_ERROR("cobble::stencil: cannot allocate", step());
    CHECK_ERROR("cannot allocate", cobble::graph::rmat(exec, 22));
    // The pool's idle memory gives way.
    const auto freed = static_cast<Index>(hoard.front().size());
    hoard.front() = {};
    {
      const cobble::Workspace<char, Exec> idle(exec, freed - (1 << 20));
    }
    CHECK(cobble::graph::rmat(exec, 22).vertices() == 1 << 22);
  }
  CHECK(cobble::sum(exec, out) == 0);
  step();
  CHECK(cobble::sum(exec, out) == 8192 * 8192);
  CHECK(other_file_is_right());
}

TEST_CASE("a report covers the whole call, and its bounds the compulsory traffic", "[whole]") {
  const Kokkos::View<float**> in("in", 300, 200);
  const Kokkos::View<float**> out("out", 300, 200);
  const Kokkos::View<float*> taps("taps", 71); // Too many for one pass.
  constexpr double field = 300 * 200 * 4;
  for (const Path path : paths) {
    cobble::Report report;
    const auto check = [&](double compulsory, double least_modelled) {
      INFO(report);
      CHECK(report.memory_bound_bytes == compulsory);
      CHECK(report.bound_bytes >= compulsory);
      CHECK(report.traffic_bytes >= std::max(report.bound_bytes, least_modelled));
      CHECK(report.memory_traffic_bytes >= least_modelled);
      CHECK(report.fast_bytes > 0);
      CHECK(report.memory_fast_bytes > report.fast_bytes);
    };
    cobble::stencil(Exec(), in, out, Spread{}, {.path = path, .steps = 48, .report = &report});
    check(2 * field, 3 * 2 * field);
    cobble::stencil(Exec(), in, Kokkos::View<float**>("inner", 280, 180), Spread{},
                    {.path = path, .boundary = cobble::Boundary::valid, .steps = 10, .report = &report});
    check(4 * (2 * 280 * 180 + 20 * 280 + 20 * 180), 0);
    cobble::correlate(Exec(), in, cobble::separable(taps, taps), out, {.path = path, .report = &report});
    check(2 * field, 4 * field);
    cobble::gemm(Exec(), 1, Kokkos::View<float**>("a", 300, 2), Kokkos::View<float**>("b", 2, 200), 1, out,
                 {.path = path, .report = &report});
    check(2 * field + 4 * (600 + 400), 2 * field);
  }
}
