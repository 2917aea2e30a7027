#pragma once

#include <cobble/reduce/thread_reducer.hpp>
#include <cobble/team/run.hpp>
#include <cobble/team/walk.hpp>

namespace cobble::detail {

/// Each output is the reduction of `along.extent` elements. The `kept` axes are simplified, ordered from the
/// fastest in x, and step through x and `out`.
template <class T, class V, class Op, class Out> struct AxisParams {
  using Element = T;
  using Value = V;
  using Operator = Op;
  using Output = Out;

  /// Whether an output's elements are nearer to each other than to those of the next output.
  [[nodiscard]] bool is_by_rows() const {
    return along.extent > 1 && (kept.size() == 1 || along.stride.x < kept.axis[0].stride.x);
  }

  /// From the first element to just past the last.
  [[nodiscard]] Index span() const { return kept.span().x + (along.extent - 1) * along.stride.x; }

  const T* x;
  Axis along;
  Axes kept;
  Op op;
  Out* out;
};

/// Where a kernel leaves its results. With too few outputs to fill the device, each is cut into parts, and
/// reducing those is another, far smaller, reduction.
template <class Value, class Out> struct AxisResults {
  /// `output` is the number that the walk over the kept axes turned into `at`.
  KOKKOS_FORCEINLINE_FUNCTION void put(Index output, Offsets at, Index part, const Value& value) const {
    if (parts == 1) {
      out[at.y] = convert<Out>(value);
    } else {
      partials[output * output_stride + part * part_stride] = value;
    }
  }

  template <class Params> [[nodiscard]] auto remainder_of(const Params& params) const {
    Axes kept = params.kept;
    Index stride = output_stride;
    for (int i = 0; i < kept.rank; stride *= kept.axis[i++].extent) kept.axis[i].stride.x = stride;
    return AxisParams<Value, Value, typename Params::Operator, Out>{
        partials, {parts, {part_stride, 0}}, kept, params.op, out};
  }

  Out* out;
  Index parts = 1;
  Value* partials = nullptr;
  Index output_stride = 0;
  Index part_stride = 0;
};

template <class Params> using ResultsOf = AxisResults<typename Params::Value, typename Params::Output>;

} // namespace cobble::detail
