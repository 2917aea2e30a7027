#pragma once

#include <cobble/backend/dispatch.hpp>
#include <cobble/model/device/occupancy.hpp>
#include <cobble/team/team.hpp>

#include <limits>
#include <string>

namespace cobble {

/// The shape of a launch. Fields keep this order.
struct Launch {
  Index teams = 1;
  int threads = 256; ///< A multiple of the lanes. A host team has one thread, whatever this says.
  Index scratch = 0; ///< Bytes for each team, beyond those of the kernel's `Blocks`.
  Report* report = nullptr;
};

/// The blocks that a kernel makes. A functor that has `using Blocks = cobble::Blocks<...>` is launched with their
/// scratch, and its report names their instructions.
template <class... Listed>
  requires(requires { Listed::bytes; } && ...)
struct Blocks {
  using List = detail::BlockList<Listed...>;
  static constexpr Index bytes = detail::scratch_of_list<List>;
};

namespace detail {

template <class Exec, class Kernel> constexpr int threads_of(const Launch& shape) {
  if (CpuSpace<Exec>) return 1;
  return fixed_threads<Kernel> > 0 ? fixed_threads<Kernel> : shape.threads;
}

template <class Kernel, class Exec> model::Occupancy occupancy_of(const Exec& exec, const Launch& shape) {
  return model::occupancy(Traits<Exec>::device(exec),
                          {.threads = threads_of<Exec, Kernel>(shape),
                           .registers = Traits<Exec>::Runtime::template registers<Team<Exec>, Kernel>(exec),
                           .scratch = GpuSpace<Exec> ? shape.scratch + listed_scratch<Kernel> : 0});
}

/// What a thread of the kernel keeps in memory for want of registers, or 0 if the back end does not tell.
template <class Kernel, class Exec> Index spilled_bytes([[maybe_unused]] const Exec& exec) {
  using Runtime = typename Traits<Exec>::Runtime;
  if constexpr (requires { Runtime::template spilled_bytes<Team<Exec>, Kernel>(exec); })
    return Runtime::template spilled_bytes<Team<Exec>, Kernel>(exec);
  return 0;
}

template <class Kernel, class Exec, class... Listed>
std::string instructions_of([[maybe_unused]] const Exec& exec, const BlockList<Listed...>* /*list*/) {
  std::string text;
  [[maybe_unused]] const auto add = [&]<class Block>() {
    if constexpr (requires { Block::template instructions<Kernel>(exec); }) {
      const std::string own = Block::template instructions<Kernel>(exec);
      if (text.find(own) == std::string::npos) text += (text.empty() ? "" : "; ") + own;
    }
  };
  (add.template operator()<Listed>(), ...);
  return text;
}

/// What is known of any kernel's launch.
inline Report launch_report(const char* label, const Launch& shape, const char* scratch_name, int registers,
                            const model::Occupancy& occupancy) {
  Report report;
  report.call = "launch";
  report.kernel = label;
  report.reason = "a kernel of your own";
  report.teams = shape.teams;
  report.threads = shape.threads;
  report.scratch_bytes = shape.scratch;
  report.scratch_name = scratch_name;
  report.occupancy = occupancy.fraction;
  report.occupancy_limit = occupancy.limit;
  report.registers = registers;
  return report;
}

template <class Kernel, class Exec> Report launch_report(const Exec& exec, const char* label, const Launch& shape) {
  return launch_report(label, {shape.teams, threads_of<Exec, Kernel>(shape), shape.scratch + listed_scratch<Kernel>},
                       Traits<Exec>::scratch_name, Traits<Exec>::Runtime::template registers<Team<Exec>, Kernel>(exec),
                       occupancy_of<Kernel>(exec, shape));
}

template <class Exec, class Kernel>
void start_teams(const Exec& exec, const char* label, const Launch& shape, const Kernel& kernel) {
  static_assert(CpuSpace<Exec> || listed_scratch<Kernel> <= most_scratch<Exec>,
                "cobble::launch: the kernel's Blocks need more scratch than a team has on this device");
  if (shape.teams < 0 || shape.threads < 1 || shape.scratch < 0)
    fail("launch", "'", label, "' cannot have ", shape.teams, " teams of ", shape.threads, " threads with ",
         shape.scratch, " bytes of scratch");
  if (shape.teams == 0) return;
  const Grid grid{.total = shape.teams,
                  .threads = threads_of<Exec, Kernel>(shape),
                  .scratch = std::min(shape.scratch, std::numeric_limits<Index>::max() - listed_scratch<Kernel>) +
                             listed_scratch<Kernel>};
  dispatch<Team<Exec>>(exec, label, grid, kernel);
}

/// A host's scratch comes from the pool. A call that writes before a launch has it allocated first.
template <class Exec> void reserve_scratch([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Launch& shape) {
  if constexpr (CpuSpace<Exec>) {
    HostWorker work{nullptr, nullptr, shape.teams, 0, nullptr, shape.scratch, 0};
    const Workspace<std::byte, Exec> kept(exec, share_teams(exec, work));
  }
}

} // namespace detail

/// How many teams of a kernel the whole device holds at once: the size of a persistent launch.
template <class Kernel, ExecutionSpace Exec> Index resident_teams(const Exec& exec, const Launch& shape = {}) {
  return Index{Traits<Exec>::device(exec).units} * std::max(detail::occupancy_of<Kernel>(exec, shape).teams, 1);
}

/// Runs `kernel(Team<Exec>)` on every thread of `shape.teams` teams, in no fixed order, without waiting.
/// A functor with a `static constexpr int threads` always gets that team size, and is compiled for it.
template <ExecutionSpace Exec, class Kernel>
void launch(const Exec& exec, const char* label, const Launch& shape, const Kernel& kernel) {
  detail::start_teams(exec, label, shape, kernel);
  if (shape.report == nullptr) return;
  *shape.report = detail::launch_report<Kernel>(exec, label, shape);
  shape.report->instructions =
      detail::instructions_of<Kernel>(exec, static_cast<typename detail::BlocksOf<Kernel>::type*>(nullptr));
}

/// The same with a label that is a string.
template <ExecutionSpace Exec, class Kernel>
void launch(const Exec& exec, const std::string& label, const Launch& shape, const Kernel& kernel) {
  launch(exec, label.c_str(), shape, kernel);
}

} // namespace cobble
