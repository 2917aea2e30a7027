#pragma once

// The host's axis reduction. A team takes a block of neighbouring outputs, and one stretch of the axis.

#include <cobble/reduce/axis/params.hpp>

#include <algorithm>

namespace cobble::detail {

template <class Exec, class Params> class HostAxis {
  using T = typename Params::Element;
  using Value = typename Params::Value;
  using Op = typename Params::Operator;
  using Partial = PartialOf<Value, Op, T>;
  static constexpr Index most_columns = larger<Index>(8192 / bytes_of<Value>, 1); // Their sums stay in the first cache.
  static constexpr Index elements_in_step = 1 << 12;
  static constexpr Index short_sum = 128; // So many terms need no Accumulator.
  static constexpr Index elements_in_team = 64;
  static constexpr Index short_row = 8; // Such rows are reduced side by side, as columns are.

public:
  static constexpr int threads = 1;
  static constexpr Index scratch =
      scratch_bytes<Value>(most_columns) + scratch_bytes<Accumulator<Value, Op>>(most_columns);

  /// Where the fastest kept axis would leave a team only a few elements, a longer one takes its place.
  static Params with_long_blocks(Params params) {
    Axis* const axis = params.kept.axis;
    for (int i = 1; i < params.kept.rank && axis[0].extent * params.along.extent < elements_in_team; ++i)
      if (axis[i].extent > axis[0].extent) std::swap(axis[0], axis[i]);
    return params;
  }

  explicit HostAxis(const Params& params)
      : params_(params), by_rows_(params.is_by_rows() && params.along.extent > short_row),
        fastest_(params.kept.axis[0]), others_(params.kept.without(0)),
        block_(std::min({params.is_by_rows() ? ceil_div(elements_in_step, params.along.extent) : most_columns,
                         most_columns, fastest_.extent})),
        blocks_(ceil_div(fastest_.extent, block_)),
        lines_(params.kept.rank > 1 && params.kept.axis[1].stride.x < fastest_.stride.x ? others_.size() : 1) {}

  [[nodiscard]] Index threads_in_part() const { return blocks_.divisor() * others_.size(); }
  [[nodiscard]] Index steps() const { return params_.along.extent * block_ / elements_in_step; }
  void write_to(const ResultsOf<Params>& results) {
    results_ = results;
    parts_ = FastDivmod(results.parts);
    stretch_ = ceil_div(params_.along.extent, results.parts);
  }

  void operator()(const Team<Exec>& team) const {
    const FastDivmod::Result item = parts_(team.index());
    const Index part = item.remainder;
    const Index length = clamped<Index>(params_.along.extent - part * stretch_, 0, stretch_);
    const auto [rest, inner_line] = lines_(item.quotient);
    const auto [outer_line, block] = blocks_(rest);
    const Index line = outer_line + inner_line;
    const Index first = block * block_;
    const Index outputs = smaller(block_, fastest_.extent - first);
    const Offsets at = others_(line) + first * fastest_.stride;
    const Run run{at + part * stretch_ * params_.along.stride, params_.along.stride, length};
    const auto put = [&](Index j, const Value& value) {
      results_.put(line * fastest_.extent + first + j, at + j * fastest_.stride, part, value);
    };
    if constexpr (std::same_as<Partial, typename Params::Output>) {
      if (!by_rows_ && length <= short_sum && parts_.divisor() == 1 && fastest_.stride.y == 1)
        return reduce_rows({params_.x + run.start.x, {length, outputs}, {run.stride.x, fastest_.stride.x}},
                           results_.out + at.y);
    }
    if (!by_rows_) return reduce_columns(team, run, outputs, put);
    for (Index j = 0; j < outputs; ++j)
      put(j, fold_run<Value>(params_.op, params_.x + run.start.x + j * fastest_.stride.x, run.stride.x, length));
  }

private:
  /// Short rows that follow each other without gaps are reduced several at a time, as one long row.
  template <class Put> void reduce_columns(const Team<Exec>& team, const Run& run, Index columns, Put put) const {
    constexpr Index rows_in_sum = std::integral<Value> ? terms_in_partial : short_sum;
    constexpr Index long_row = smaller<Index>(128, most_columns);
    const Op op = params_.op;
    const bool has_no_gaps = run.stride.x == columns * fastest_.stride.x;
    const Index joined = has_no_gaps && run.count >= 4 * long_row ? larger<Index>(long_row / columns, 1) : 1;
    auto* const sums = team.template scratch<Partial>(most_columns);
    auto* const totals = team.template scratch<Accumulator<Value, Op>>(most_columns);
    if (run.count <= rows_in_sum && joined == 1) {
      reduce_rows({params_.x + run.start.x, {run.count, columns}, {run.stride.x, fastest_.stride.x}}, sums);
      for (Index j = 0; j < columns; ++j) put(j, static_cast<Value>(sums[j]));
      return;
    }
    std::fill_n(totals, columns, Accumulator<Value, Op>(op));
    for (Index first = 0; first < run.count;) {
      const Index together = smaller(joined, run.count - first);
      const Index rows = smaller(rows_in_sum, (run.count - first) / together);
      reduce_rows({params_.x + run.start.x + first * run.stride.x,
                   {rows, together * columns},
                   {together * run.stride.x, fastest_.stride.x}},
                  sums);
      for (Index row = 0; row < together; ++row)
        for (Index j = 0; j < columns; ++j) totals[j].add(op, static_cast<Value>(sums[row * columns + j]));
      first += rows * together;
    }
    for (Index j = 0; j < columns; ++j) put(j, totals[j].total(op));
  }

  COBBLE_HOST_HOT_LOOP void reduce_rows(const Matrix<const T> rows, Partial* __restrict sums) const {
    const Op op = params_.op;
    const auto add_all = [&](auto stride) {
      const auto at = [&](Index i, Index j) { return convert<Partial>(rows.data[i * rows.stride[0] + j * stride]); };
      for (Index j = 0; j < rows.extent[1]; ++j)
        sums[j] = rows.extent[0] % 2 == 1 ? at(0, j) : identity_of<Partial>(op);
      for (Index i = rows.extent[0] % 2; i < rows.extent[0]; i += 2)
        for (Index j = 0; j < rows.extent[1]; ++j) sums[j] = op(sums[j], op(at(i, j), at(i + 1, j)));
    };
    rows.stride[1] == 1 ? add_all(std::integral_constant<Index, 1>()) : add_all(rows.stride[1]);
  }

  Params params_;
  bool by_rows_;
  Axis fastest_;
  Walk others_;
  Index block_;
  FastDivmod blocks_;
  FastDivmod lines_; ///< All of them if they share cache lines, so that they take a block in turn, and else 1.
  ResultsOf<Params> results_{};
  FastDivmod parts_;
  Index stretch_ = 0;
};

} // namespace cobble::detail
