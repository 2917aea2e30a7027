#pragma once

// Chooses a stencil's kernel, and how many steps it makes in each pass over memory.

#include <cobble/stencil/step/host.hpp>
#include <cobble/stencil/step/single_step.hpp>
#include <cobble/stencil/step/temporal_blocking.hpp>
#include <cobble/stencil/tuned.hpp>

namespace cobble::detail {

/// The steps that a tuned kernel makes in one pass over memory.
template <class Exec, class Params> int tuned_steps(const Exec& /*exec*/, const Params& /*params*/) { return 0; }

template <class Exec, class Params>
Declined step_tuned(const Call& /*call*/, const Exec& /*exec*/, const Params& /*params*/) {
  return no_tuned_kernel;
}

/// Applying the boundary to large windows in every fused step costs more than fusing saves, and takes minutes to
/// compile.
template <class Exec, class Params, bool AppliesBoundary>
inline constexpr bool streams = streaming_shape<Exec, Params>(true).depth > 1 &&
                                (!AppliesBoundary || Params::window_cells <= 9);

template <bool AppliesBoundary, class Exec, class Params> int streamed_steps([[maybe_unused]] const Exec& exec) {
  if constexpr (streams<Exec, Params, AppliesBoundary>) {
    using Kernel = StreamingStencil<Exec, Params, streaming_shape<Exec, Params>(true), AppliesBoundary>;
    // Deep fusion saves more than a few spills cost.
    if (keeps_to_registers<Kernel>(exec, Kernel::depth > 2 ? 512 : 64)) return Kernel::depth;
  }
  return 1;
}

/// The most of `steps` that one pass should make.
template <class Exec, class Params>
int steps_in_pass(const Call& call, const Exec& exec, const Params& params, Index steps) {
  if (steps <= 1) return 1;
  if constexpr (CpuSpace<Exec>) {
    if (call.path == Path::automatic) return steps_on_host(exec, params, steps);
  }
  if (params.applies_boundary()) return streamed_steps<true, Exec, Params>(exec);
  return std::max(streamed_steps<false, Exec, Params>(exec),
                  call.path == Path::portable ? 0 : tuned_steps(exec, params));
}

template <bool AppliesBoundary, class Exec, class Params>
void fuse_steps([[maybe_unused]] const Call& call, [[maybe_unused]] const Exec& exec,
                [[maybe_unused]] const Params& params) {
  if constexpr (streams<Exec, Params, AppliesBoundary>) {
    if constexpr (!AppliesBoundary) {
      if (params.steps > streamed_steps<false, Exec, Params>(exec) &&
          call.try_tuned([&] { return step_tuned(call, exec, params); }) == nullptr)
        return;
    }
    step_by_streaming<streaming_shape<Exec, Params>(true), AppliesBoundary>(call, exec, params);
  }
}

/// Copies the inputs' cells, for a pass that updates none.
template <class Exec, class Params, class Reducer>
void keep_cells(const Exec& exec, const Params& params, const Reducer& reducer) {
  copy_fields(exec, border_label, boxes_of(params.in, params.dropped, item<0>(params.out).extent), params.out);
  reduce_nothing(exec, reducer);
}

template <class Params> bool updates_cells(const Params& params) {
  return params.size() > 0 && std::ranges::all_of(params.axes, &StencilAxis<Params::radius>::has_free_cells);
}

/// For at most `steps_in_pass` steps, or with a reducer for one.
template <class Exec, class Params, class Reducer>
void run_pass(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer) {
  if (!updates_cells(params)) return keep_cells(exec, params, reducer);
  if constexpr (CpuSpace<Exec>) {
    if (call.path == Path::automatic) return step_on_host(call, exec, params, reducer);
  }
  if (params.steps == 1) return step_once(call, exec, params, reducer);
  if (params.applies_boundary()) return fuse_steps<true>(call, exec, params);
  fuse_steps<false>(call, exec, params);
}

/// Only the last pass reduces.
template <class Exec, class Params, class Reducer>
void run_pass(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer, bool is_last) {
  if (is_last) return run_pass(call, exec, params, reducer);
  if constexpr (Params::repeats) run_pass(call, exec, params, NoReducer{});
}

template <class Exec, class Params, class Reducer>
void run_stencil(const Call& call, const Exec& exec, const Params& whole, Index steps, const Reducer& reducer) {
  if (steps == 0 || !updates_cells(whole)) {
    keep_cells(exec, whole, reducer);
    return call.publish_no_kernel(whole.size() == 0 ? "the output is empty"
                                  : steps > 0       ? "the fixed border covers the output"
                                                    : "no steps, so the input was copied");
  }
  TimeBlocks(exec, whole, steps, steps_in_pass(call, exec, whole, steps), reduces<Reducer>)
      .run(call, [&](const Call& pass, const Params& params, bool is_last) {
        run_pass(pass, exec, params, reducer, is_last);
      });
}

} // namespace cobble::detail
