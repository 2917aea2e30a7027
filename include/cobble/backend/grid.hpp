#pragma once

#include <cobble/base/index.hpp>
#include <cobble/view/compat.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace cobble {

/// The most scratch that a team can have on the GPU that Kokkos was built for. A host launch may ask for more.
template <class Exec> inline constexpr Index most_scratch = 64 << 10;

} // namespace cobble

namespace cobble::detail {

inline constexpr Index scratch_alignment = 16;

/// The most threads in a team that any kernel can have on a back end, whatever its registers.
template <class Exec> inline constexpr int widest_team = 1024;

/// Whether the kernels that fill a thread's registers on other GPUs would spill, and so take smaller shapes.
template <class Exec> inline constexpr bool short_of_registers = false;

/// One native launch: `teams` teams, numbered from `first`, out of `total`.
struct Grid {
  Index first = 0;
  Index teams = 0;
  Index total = 0;
  int threads = 1;
  Index scratch = 0;
};

/// What a kernel learns of its team from the launch.
struct TeamContext {
  Index index = 0;
  Index count = 0;
  std::byte* scratch = nullptr;
  Index scratch_bytes = 0;
  Index listed_bytes = 0; ///< Those of them that the compiler knows of.
};

/// Called where the kernel is, and not at its launch: to host code, a __device__ function cannot be called.
template <class Team, class Kernel> KOKKOS_FORCEINLINE_FUNCTION void check_takes_team() {
  static_assert(
      requires(const Kernel& kernel) { kernel(std::declval<Team>()); },
      "cobble::launch: the kernel must take a cobble::Team<Exec>");
}

/// A kernel may fix its team size, which lets the compiler unroll its loops. 0 leaves it to the launch.
template <class Kernel> inline constexpr int fixed_threads = 0;
template <class Kernel>
  requires requires { Kernel::threads; }
inline constexpr int fixed_threads<Kernel> = Kernel::threads;

/// Such a kernel may also ask for so many resident teams, which caps its registers. 0 leaves it to the compiler.
template <class Kernel> inline constexpr int wanted_teams_per_unit = 0;
template <class Kernel>
  requires requires { Kernel::teams_per_unit; }
inline constexpr int wanted_teams_per_unit<Kernel> = Kernel::teams_per_unit;

template <class... Listed> struct BlockList;

/// A kernel may list its blocks, as `Blocks`. Its scratch is then a constant, against which the compiler checks.
template <class Kernel> struct BlocksOf {
  using type = BlockList<>;
};
template <class Kernel>
  requires requires { typename Kernel::Blocks::List; }
struct BlocksOf<Kernel> {
  using type = typename Kernel::Blocks::List;
};

template <class List> inline constexpr Index scratch_of_list = 0;
template <class... Listed>
inline constexpr Index scratch_of_list<BlockList<Listed...>> = (Index{0} + ... + Listed::bytes);
template <class Kernel> inline constexpr Index listed_scratch = scratch_of_list<typename BlocksOf<Kernel>::type>;

/// A kernel that is often shorter than its launch may have its teams set up while the one before it ends. It must
/// make no read-only loads (`__ldg`, a RandomAccess view), since the compiler may move those above its wait.
template <class Kernel>
concept StartsEarly = requires { requires Kernel::starts_early; };

/// Such a CUDA kernel may prepare its scratch first, and then call `await_last_kernel` itself.
template <class Kernel>
concept AwaitsLastKernel = requires { requires Kernel::awaits_last_kernel; };

/// Whether a user's functor may be part of such a kernel: it has no room for a pointer.
template <class Functor> inline constexpr bool reads_no_memory = sizeof(Functor) < sizeof(void*);

/// A host kernel that is often shorter than Kokkos's launch is run by the calling thread, when one thread is all that
/// it needs. It must reach no data of the user's functors: a pool of random numbers relies on Kokkos's threads.
template <class Kernel>
concept RunsOnCaller = requires { requires Kernel::runs_on_caller; };

/// A CUDA kernel may have its teams run in clusters of so many neighbours, which can reach each other's scratch.
template <class Kernel>
concept Clustered = requires { requires Kernel::cluster > 1; };

} // namespace cobble::detail
