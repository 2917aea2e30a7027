#pragma once

// Starts a kernel's teams on any back end, and shows it to Kokkos Tools.

#include <cobble/backend/host/simd.hpp>
#include <cobble/backend/workspace.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

namespace cobble::detail {

/// Kokkos announces only its own launches.
class ToolsKernel {
public:
  template <class Exec>
  ToolsKernel(const Exec& exec, const char* label) : active_(Kokkos::Tools::profileLibraryLoaded()) {
    if (active_) Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &id_);
  }
  ToolsKernel(const ToolsKernel&) = delete;
  ToolsKernel& operator=(const ToolsKernel&) = delete;
  ~ToolsKernel() {
    if (active_) Kokkos::Tools::endParallelFor(id_);
  }

private:
  bool active_;
  std::uint64_t id_ = 0;
};

template <class Team, GpuSpace Exec, class Kernel>
void dispatch(const Exec& exec, const char* label, Grid grid, const Kernel& kernel) {
  using Runtime = typename Traits<Exec>::Runtime;
  const model::Device& device = Traits<Exec>::device(exec);
  if (grid.threads % device.lanes != 0 || grid.threads > device.threads_per_team)
    fail("launch", "'", label, "' asks for ", grid.threads, " threads a team, but ", device.name,
         " needs a multiple of ", device.lanes, " up to ", device.threads_per_team);
  if (grid.scratch > device.scratch_per_team)
    fail("launch", "'", label, "' asks for ", grid.scratch, " bytes of ", Traits<Exec>::scratch_name, " a team, but ",
         device.name, " has ", device.scratch_per_team);

  const ToolsKernel announced(exec, label);
  for (grid.first = 0; grid.first < grid.total; grid.first += grid.teams) {
    grid.teams = std::min(grid.total - grid.first, Runtime::most_teams(grid.threads));
    if (const std::string error = Runtime::template launch<Team>(exec, grid, kernel); !error.empty())
      fail("launch", device.name, " rejected '", label, "' with ", grid.teams, " teams of ", grid.threads,
           " threads and ", grid.scratch, " bytes of ", Traits<Exec>::scratch_name, ": ", error);
  }
}

/// One host thread's run of neighbouring teams. The kernel's type is hidden behind a function pointer, so
/// that Kokkos's parallel_for is compiled once and not for every kernel.
struct HostWorker {
  const void* kernel;
  void (*run)(const void* kernel, TeamContext first, Index end);
  Index teams;
  Index workers;
  std::byte* scratch;
  Index scratch_bytes;
  Index scratch_pitch;

  void operator()(Index worker) const {
    const auto start_of = [&](Index w) { return w * (teams / workers) + std::min(w, teams % workers); };
    run(kernel, {start_of(worker), teams, scratch + worker * scratch_pitch, scratch_bytes}, start_of(worker + 1));
  }
};

template <class Team, class Exec, class Kernel>
void run_host_teams(const void* kernel, TeamContext context, Index end) {
  check_takes_team<Team, Kernel>();
  for (; context.index != end; ++context.index)
    (*static_cast<const Kernel*>(kernel))(Team(HostThread<Exec>(), context));
}

/// Shares the teams among the threads, and returns the scratch of all.
template <CpuSpace Exec> Index share_teams(const Exec& exec, HostWorker& work) {
  work.workers = std::min<Index>(work.teams, exec.concurrency());
  work.scratch_pitch = round_up(work.scratch_bytes, cache_line_bytes);
  return work.workers * work.scratch_pitch;
}

template <CpuSpace Exec> void run_host_workers(const Exec& exec, const char* label, HostWorker work) {
  if (work.scratch_bytes > Index{1} << 40)
    fail("launch", "'", label, "' asks for ", work.scratch_bytes, " bytes of scratch a team");
  const CallScope scope(CallScope::name_or("launch"));
  std::optional<Workspace<std::byte, Exec>> scratch;
  if (const Index bytes = share_teams(exec, work); bytes > 0) work.scratch = scratch.emplace(exec, bytes).data();
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, work.workers), work);
  Traits<Exec>::Runtime::finish(exec);
}

/// Returns false if the work needs more threads than this one, or more scratch than its stack should hold.
template <CpuSpace Exec> bool try_on_caller(const Exec& exec, const char* label, const HostWorker& work) {
  constexpr Index most_on_stack = 16 << 10;
  if (work.scratch_bytes > most_on_stack || (work.teams > 1 && exec.concurrency() > 1)) return false;
  Traits<Exec>::Runtime::finish(exec);
  const ToolsKernel announced(exec, label);
  alignas(cache_line_bytes) std::byte scratch[most_on_stack];
  work.run(work.kernel, {0, work.teams, scratch, work.scratch_bytes}, work.teams);
  return true;
}

template <class Team, CpuSpace Exec, class Kernel>
void dispatch(const Exec& exec, const char* label, const Grid& grid, const Kernel& kernel) {
  const HostWorker work{&kernel, run_host_teams<Team, Exec, Kernel>, grid.total, 0, nullptr, grid.scratch, 0};
  if constexpr (RunsOnCaller<Kernel>) {
    if (try_on_caller(exec, label, work)) return;
  }
  run_host_workers(exec, label, work);
}

} // namespace cobble::detail
