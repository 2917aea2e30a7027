#pragma once

// Chooses the kernels of an axis reduction, and how many parts each output is cut into.

#include <cobble/reduce/axis/columns.hpp>
#include <cobble/reduce/axis/host.hpp>
#include <cobble/reduce/axis/rows.hpp>
#include <cobble/reduce/axis/short_columns.hpp>
#include <cobble/reduce/traverse.hpp>

namespace cobble::detail {

/// Enough parts to fill the device once if each keeps 4 steps, and up to four times, which evens out the end, if each
/// keeps 32. A last wave of few teams would take as long as a full one.
inline Index parts_for(Index threads_in_part, Index steps, Index resident_threads) {
  const Index waves = clamped<Index>(steps / 32 * threads_in_part / resident_threads, 1, 4);
  return clamped<Index>(waves * resident_threads / threads_in_part, 1, larger<Index>(steps / 4, 1));
}

template <class Params> Choice axis_choice(const Params& params, const char* kernel, const char* reason, Index parts) {
  const Index outputs = params.kept.size();
  const double bound =
      bytes_in<typename Params::Element>(outputs * params.along.extent) + bytes_in<typename Params::Output>(outputs);
  const double partials = parts > 1 ? 2 * bytes_in<typename Params::Value>(outputs * parts) : 0;
  return {kernel, reason, {ceil_div(params.along.extent, parts)}, bound + partials, bound};
}

template <class Exec, class Params> void reduce_parts(const Call& call, const Exec& exec, const Params& params);

/// The kernel says how many threads it gives to one part of all outputs, and how many steps those would take if there
/// were only one part.
template <class Kernel, class Exec, class Params> // NOLINTNEXTLINE(misc-no-recursion)
void reduce_in_parts(const Call& call, const Exec& exec, const Params& params, const char* name, const char* reason) {
  Kernel kernel(params);
  const Index resident = resident_teams<Kernel>(exec, {.scratch = Kernel::scratch}) * Kernel::threads;
  Index parts = resident == 1 ? 1 : parts_for(kernel.threads_in_part(), kernel.steps(), resident);
  if constexpr (requires { kernel.parts_multiple(); })
    parts = larger(parts - parts % kernel.parts_multiple(), kernel.parts_multiple());
  const Index teams = ceil_div(kernel.threads_in_part() * parts, Kernel::threads);
  // A kernel that joins rows leaves a result for each, and these count as parts from here on.
  if constexpr (requires { kernel.joined_rows(); }) parts *= kernel.joined_rows();
  const Index outputs = params.kept.size();
  const Workspace<typename Params::Value, Exec> partials(exec, parts > 1 ? outputs * parts : 0);
  const bool as_rows = parts > outputs;
  const ResultsOf<Params> results{params.out, parts, partials.data(), as_rows ? parts : 1, as_rows ? 1 : outputs};
  kernel.write_to(results);
  run(call, exec, axis_choice(params, name, reason, parts), {.teams = teams, .scratch = Kernel::scratch}, kernel);
  if (parts > 1) reduce_parts(call.unreported(), exec, results.remainder_of(params));
}

template <class Loads, class Exec, class Params> // NOLINTNEXTLINE(misc-no-recursion)
void reduce_rows(const Call& call, const Exec& exec, const Params& params, const char* name, const char* reason) {
  if constexpr (pack_width<Exec, typename Params::Element> > 1) {
    using Wide = ReduceRows<Exec, Params, Loads>;
    if (Wide::takes(params)) return reduce_in_parts<Wide>(call, exec, params, name, reason);
  }
  reduce_in_parts<ReduceRows<Exec, Params, void>>(call, exec, params, name, reason);
}

template <class Exec, class Params> // NOLINTNEXTLINE(misc-no-recursion)
void reduce_parts(const Call& call, const Exec& exec, const Params& params) {
  constexpr const char* name = "cobble::reduce_axis::parts";
  if (params.is_by_rows()) return reduce_rows<PlainLoads>(call, exec, params, name, "");
  reduce_in_parts<ReduceColumns<Exec, Params, 1>>(call, exec, params, name, "");
}

/// Along long rows of words, a thread that has many terms or wide loads keeps memory busy by itself.
template <class Wide, class Params> bool streams_without_staging(const Params& params) {
  const Axis& row = params.kept.axis[0];
  return sizeof(typename Params::Element) >= 4 && row.extent >= 256 && row.stride == Offsets{1, 1} &&
         (params.along.extent >= 16 || Wide::is_aligned(params));
}

template <class Loads, class Exec, class Params>
void reduce_axis_with(const Call& call, const Exec& exec, const Params& params, const char* rows_kernel) {
  using Short = ReduceShortRows<Exec, Params>;
  using Wide = ReduceColumns<Exec, Params, smaller(pack_width<Exec, typename Params::Element>, 4)>;
  if constexpr (HasShortColumnKernel<Exec, Params>) {
    if (const auto kernel =
            streams_without_staging<Wide>(params) ? std::nullopt : ReduceShortColumns<Exec, Params>::plan(params))
      return run(call, exec,
                 axis_choice(params, "cobble::reduce_axis::boxed", "the axis is short, and another is the fastest", 1),
                 kernel->shape(), *kernel);
  }
  if (const auto kernel = Short::plan(params)) {
    run(call, exec, axis_choice(params, "cobble::reduce_axis::staged", "the rows are short and close together", 1),
        kernel->shape(), *kernel);
  } else if (params.is_by_rows()) {
    reduce_rows<Loads>(call, exec, params, rows_kernel, "the axis is the fastest");
  } else if (Wide::takes(params)) {
    reduce_in_parts<Wide>(call, exec, params, "cobble::reduce_axis::columns",
                          "another axis is the fastest, and wide loads fit");
  } else {
    reduce_in_parts<ReduceColumns<Exec, Params, 1>>(call, exec, params, "cobble::reduce_axis::strided",
                                                    "another axis is the fastest, and wide loads do not fit");
  }
}

template <class Exec, class Params> void reduce_axis_by(const Call& call, const Exec& exec, const Params& params) {
  if (call.path != Path::portable) {
    if constexpr (CpuSpace<Exec>)
      return reduce_in_parts<HostAxis<Exec, Params>>(call, exec, HostAxis<Exec, Params>::with_long_blocks(params),
                                                     "cobble::reduce_axis::host", "host space");
    if constexpr (!std::same_as<FastestLoads<Exec>, PlainLoads>)
      return reduce_axis_with<FastestLoads<Exec>>(call, exec, params, "cobble::reduce_axis::rows::cuda");
  }
  reduce_axis_with<PlainLoads>(call, exec, params, "cobble::reduce_axis::rows::portable");
}

} // namespace cobble::detail
