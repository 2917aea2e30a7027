#pragma once

// Stencils on a domain that the ranks of a Cartesian communicator hold in blocks.

#include <cobble/mpi/halo/exchange.hpp>
#include <cobble/mpi/reduce.hpp>

namespace cobble::mpi {

namespace detail {

/// What must be the same on all ranks.
template <int Radius, class... In, class Options>
std::string description_of(const Inputs<In...>& /*ins*/, const Options& options) {
  std::string text = join(options.steps, " steps of radius ", Radius, ", inputs of ",
                          join(join(sizeof(typename In::Cell), In::is_windowed ? " " : "c ")...), "bytes, boundary");
  for (int axis = 0; axis < 3; ++axis)
    text += join(' ', static_cast<int>(options.boundary[axis].low), '/', static_cast<int>(options.boundary[axis].high));
  return text;
}

/// The steps of a pass, which are the same on all ranks. A halo of more than an eighth of a block costs more than it
/// saves.
template <class Exec, class Params>
int shared_depth(const Call& call, const Ranks& ranks, const Decomposition& blocks, const Exec& exec,
                 const Params& params, Index steps) {
  if (steps <= 1) return 1;
  const int own = updates_cells(params) ? steps_in_pass(call, exec, params, steps) : 1;
  const int least = std::ranges::min(ranks.gather(own, call.name, "a depth"));
  return static_cast<int>(clamped<Index>(blocks.thinnest() / (8 * Params::radius), 1, least));
}

/// Leaves a reducer's results for the parts of the block from `reducer.result` on, and returns how many there are.
template <class Exec, class Params, class Reducer>
std::size_t step_block(const Call& call, const Ranks& ranks, const Decomposition& blocks, const Exec& exec,
                       Params params, Index steps, const Reducer& reducer) {
  if (steps == 0 || ranks.size() == 1) return run_stencil(call, exec, params, steps, reducer), 1;
  for (int i = 0; i < 3; ++i) {
    const SplitAxis split = blocks[Params::order().axis[i]];
    auto& axis = params.axes[i];
    const bool drops = axis.sides.low == Boundary::valid || axis.sides.high == Boundary::valid;
    if (split.ranks > 1 && drops && steps > axis.extent / Params::radius)
      fail(call.name, "a valid boundary drops more than the block's ", axis.extent, " cells in ", steps, " steps");
    axis.origin = split.origin;
    axis.whole_extent = split.whole_extent;
  }
  const int depth = shared_depth(call, ranks, blocks, exec, params, steps);
  HaloExchange<Exec, Params> halos(ranks, blocks, exec, params, depth);
  TimeBlocks(exec, params, steps, depth, reduces<Reducer>)
      .run(call, [&](const Call& pass, const Params& block, bool is_last) {
        halos.pass(block, [&](const Params& part, [[maybe_unused]] std::size_t number) {
          Reducer own = reducer;
          if constexpr (reduces<Reducer>) own.result += number;
          run_pass(pass, exec, part, own, is_last);
        });
      });
  return halos.parts();
}

template <int Radius, class Exec, class... In, class Outs, class F, class Given, class Reducer>
std::size_t step_blocks(const Call& call, const Ranks& ranks, const Exec& exec, const Inputs<In...>& ins,
                        const Outs& outs, const F& f, const Given& given, const Reducer& reducer) {
  constexpr int rank = ItemOf<0, Outs>::rank;
  auto options = with_fill_as<Fills<typename In::Cell...>>(given);
  options.boundary.check(call.name, rank);
  Block own{.reversed = is_reversed(outs)};
  std::copy_n(first_component(item<0>(ins)).extent, rank, own.extent);
  using Layout = cobble::detail::LayoutOf<decltype(item<0>(outs).view)>;
  const std::string layout = std::same_as<Layout, Kokkos::LayoutStride> ? ""
                             : own.reversed                             ? ", LayoutLeft"
                                                                        : ", LayoutRight";
  const std::vector<Block> all = ranks.gather(own, call.name, description_of<Radius>(ins, options) + layout);
  const Decomposition blocks(call.name, ranks, rank, all, Radius);
  options.boundary = blocks.own_boundaries(call.name, options.boundary);
  check_stencil<Exec, Radius>(call.name, ins, outs, options);
  ranks.agree(); // No rank writes unless all can.
  std::size_t parts = 0;
  with_stencil_params<Radius>(ins, outs, f, options, all.front().reversed, [&](const auto& params) {
    parts = step_block(call, ranks, blocks, exec, params, options.steps, reducer);
  });
  return parts;
}

} // namespace detail

/// As `cobble::stencil`, for a domain of which each rank of a Cartesian communicator passes its own block, with no
/// ghost cells. Periodic axes wrap, and a window's `index` counts in the whole domain.
template <int Radius = 1, ExecutionSpace Exec, class... In, class... Out, class F,
          class FillType = Fills<typename In::Cell...>>
void stencil(MPI_Comm comm, const Exec& exec, const Inputs<In...>& ins, const Outputs<Out...>& outs, const F& f,
             const BasicStencilOptions<FillType>& options = {}) {
  using namespace detail;
  if constexpr (StencilSignature<Radius, Inputs<In...>, Outputs<Out...>, F>::holds())
    agreed(comm, [&](const Ranks& ranks) {
      return step_blocks<Radius>({"mpi::stencil", options}, ranks, exec, ins, outs, f, options, NoReducer{});
    });
}

/// The same with a reduction over all ranks' cells, which it returns.
template <int Radius = 1, ExecutionSpace Exec, class... In, class... Out, class F, class Op, class Term, class Result,
          class FillType = Fills<typename In::Cell...>>
auto stencil(MPI_Comm comm, const Exec& exec, const Inputs<In...>& ins, const Outputs<Out...>& outs, const F& f,
             const Reducing<Op, Term, Result>& reduction, const BasicStencilOptions<FillType>& options = {}) {
  using namespace detail;
  using Signature = StencilSignature<Radius, Inputs<In...>, Outputs<Out...>, F>;
  static_assert(!View<Result>, "cobble::mpi::stencil: it returns the reduction's result, so give `reducing` no view");
  if constexpr (Signature::template holds_with<Term>()) {
    using T = StepTerm<Signature, F, Term>;
    using Value = ValueOf<Op, T>;
    return convert<ResultOf<Op, T>>(agreed(comm, [&](const Ranks& ranks) {
      const Call call("mpi::stencil", options);
      const Workspace<Value, Exec, typename Traits<Exec>::Runtime::HostVisibleSpace> results(
          exec, HaloRegions::most_shells + 1);
      const std::size_t parts =
          step_blocks<Radius>(call, ranks, exec, ins, outs, f, options, reducer_for<T>(reduction, results.data()));
      fence(exec, "cobble::result");
      return combined(ranks, call.name, reduction.op,
                      std::accumulate(results.data() + 1, results.data() + parts, *results.data(), reduction.op));
    }));
  } else {
    return 0;
  }
}

} // namespace cobble::mpi
