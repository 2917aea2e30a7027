#include "support/spaces.hpp"
#include "support/tools.hpp"

using namespace test;
using cobble::Workspace;

SPACE_TEST("the traits describe the live device", "[backend]") {
  using Traits = cobble::Traits<TestType>;
  const cobble::model::Device device = Traits::device(TestType());
  CHECK(device.lanes == Traits::lanes);
  CHECK(device.units >= 1);
  CHECK(device.scratch_per_team >= 32 << 10);
  CHECK(device.scratch_per_team <= device.scratch_per_unit);
  CHECK(cobble::model::occupancy(device, {.threads = cobble::team_threads<TestType, 256>}).fraction == 1);
}

SPACE_TEST("workspace is reused once given back, and never lent twice", "[backend]") {
  const TestType exec;
  cobble::release_workspace(exec);
  const ToolsLog log;
  const float* first = nullptr;
  {
    const Workspace<float, TestType> a(exec, 1000);
    const Workspace<float, TestType> b(exec, 1000);
    first = a.data();
    CHECK(b.data() != first);
  }
  CHECK(Workspace<float, TestType>(exec, 900).data() == first);
  CHECK(ToolsLog::allocations == 2);
  cobble::release_workspace(exec);
  const Workspace<float, TestType> fresh(exec, 1000);
  CHECK(ToolsLog::allocations == 3);
}

SPACE_TEST("a refused allocation is an error, after which the pool still works", "[backend]") {
  const TestType exec;
  CHECK_ERROR("cannot allocate", Workspace<double, TestType>(exec, Index{1} << 62));
#ifndef __SANITIZE_ADDRESS__ // AddressSanitizer ends the program at a failed operator new.
  CHECK_ERROR("bytes in", Workspace<char, TestType>(exec, Index{1} << 50));
#endif
  CHECK(Workspace<char, TestType>(exec, 100).data() != nullptr);
}

SPACE_TEST("calls of growing size keep only their largest block", "[backend]") {
  const TestType exec;
  cobble::release_workspace(exec);
  for (const Index megabytes : {70, 140, 200}) const Workspace<char, TestType> growing(exec, megabytes << 20);
  const ToolsLog log;
  const Workspace<char, TestType> first(exec, 70 << 20);
  CHECK(ToolsLog::allocations == 0);
  const Workspace<char, TestType> second(exec, 70 << 20);
  CHECK(ToolsLog::allocations == 1);
}
