#pragma once

#include <cobble/backend/dispatch.hpp>
#include <cobble/model/device/occupancy.hpp>
#include <cobble/team/team.hpp>

#include <limits>
#include <string>

namespace cobble {

/// The shape of a launch. Fields keep this order.
struct Launch {
  Index teams = 1;          ///< How many to run.
  int threads = 256;        ///< A multiple of the lanes. A host team has one thread, whatever this says.
  Index scratch = 0;        ///< Bytes for each team, beyond those of the kernel's `Blocks`.
  Report* report = nullptr; ///< If given, it gets what was done.
};

/// The blocks that a kernel makes. A functor that has `using Blocks = cobble::Blocks<...>` is launched with their
/// scratch, and its report names their instructions.
template <class... Listed>
  requires(requires { Listed::bytes; } && ...)
struct Blocks {
  /// @private The types, as a launch reads them.
  using List = detail::BlockList<Listed...>;
  static constexpr Index bytes = detail::scratch_of_list<List>; ///< The scratch that it takes.
};

namespace detail {

template <class Exec, class Kernel> constexpr int threads_of(const Launch& shape) {
  if (CpuSpace<Exec>) return 1;
  return fixed_threads<Kernel> > 0 ? fixed_threads<Kernel> : shape.threads;
}

/// What a team of the kernel takes. It hides the kernel's type, so that occupancy and reports are compiled once.
template <class Kernel, class Exec> model::Footprint footprint_of(const Exec& exec, const Launch& shape) {
  return {.threads = threads_of<Exec, Kernel>(shape),
          .registers = Traits<Exec>::Runtime::template registers<Team<Exec>, Kernel>(exec),
          .scratch = shape.scratch + listed_scratch<Kernel>};
}

template <class Exec> model::Occupancy occupancy_of(const Exec& exec, model::Footprint footprint) {
  if (CpuSpace<Exec>) footprint.scratch = 0;
  return model::occupancy(Traits<Exec>::device(exec), footprint);
}

template <class Exec> [[gnu::noinline]] Index teams_that_fit(const Exec& exec, const model::Footprint& footprint) {
  return Index{Traits<Exec>::device(exec).units} * std::max(occupancy_of(exec, footprint).teams, 1);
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
template <class Exec>
Report launch_report(const Exec& exec, const char* label, Index teams, const model::Footprint& footprint) {
  const model::Occupancy occupancy = occupancy_of(exec, footprint);
  Report report;
  report.call = "launch";
  report.kernel = label;
  report.reason = "a kernel of your own";
  report.teams = teams;
  report.threads = footprint.threads;
  report.scratch_bytes = footprint.scratch;
  report.scratch_name = Traits<Exec>::scratch_name;
  report.occupancy = occupancy.fraction;
  report.occupancy_limit = occupancy.limit;
  report.registers = footprint.registers;
  return report;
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
  return detail::teams_that_fit(exec, detail::footprint_of<Kernel>(exec, shape));
}

/// Runs `kernel(Team<Exec>)` on every thread of `shape.teams` teams, in no fixed order, without waiting.
/// A functor with a `static constexpr int threads` always gets that team size, and is compiled for it.
template <ExecutionSpace Exec, class Kernel>
void launch(const Exec& exec, const char* label, const Launch& shape, const Kernel& kernel) {
  detail::start_teams(exec, label, shape, kernel);
  if (shape.report == nullptr) return;
  *shape.report = detail::launch_report(exec, label, shape.teams, detail::footprint_of<Kernel>(exec, shape));
  shape.report->instructions =
      detail::instructions_of<Kernel>(exec, static_cast<typename detail::BlocksOf<Kernel>::type*>(nullptr));
}

/// The same with a label that is a string.
template <ExecutionSpace Exec, class Kernel>
void launch(const Exec& exec, const std::string& label, const Launch& shape, const Kernel& kernel) {
  launch(exec, label.c_str(), shape, kernel);
}

} // namespace cobble
