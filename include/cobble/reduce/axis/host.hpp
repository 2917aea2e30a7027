#pragma once

// The host's axis reduction. A team takes a block of neighbouring outputs, and one stretch of the axis.

#include <cobble/reduce/axis/params.hpp>

#include <algorithm>

namespace cobble::detail {

template <class Exec, class Params> class HostAxis {
  using T = typename Params::Element;
  using Value = typename Params::Value;
  using Op = typename Params::Operator;
  static constexpr Index most_columns = larger<Index>(8192 / bytes_of<Value>, 1); // Their sums stay in the first cache.
  static constexpr Index elements_in_step = 1 << 12;

public:
  static constexpr int threads = 1;
  static constexpr Index scratch =
      scratch_bytes<Value>(most_columns) + scratch_bytes<Accumulator<Value, Op>>(most_columns);

  explicit HostAxis(const Params& params)
      : params_(params), by_rows_(params.is_by_rows()), fastest_(params.kept.axis[0]), others_(params.kept.without(0)),
        block_(smaller(by_rows_ ? ceil_div(elements_in_step, params.along.extent) : most_columns, fastest_.extent)),
        blocks_(ceil_div(fastest_.extent, block_)) {}

  [[nodiscard]] Index threads_in_part() const { return blocks_.divisor() * others_.size(); }
  [[nodiscard]] Index steps() const { return params_.along.extent * block_ / elements_in_step; }
  void write_to(const ResultsOf<Params>& results) { results_ = results; }

  void operator()(const Team<Exec>& team) const {
    const Index part = team.index() % results_.parts;
    const Index stretch = ceil_div(params_.along.extent, results_.parts);
    const Index length = clamped<Index>(params_.along.extent - part * stretch, 0, stretch);
    const auto [line, block] = blocks_(team.index() / results_.parts);
    const Index first = block * block_;
    const Index outputs = smaller(block_, fastest_.extent - first);
    const Offsets at = others_(line) + first * fastest_.stride;
    const Run run{at + part * stretch * params_.along.stride, params_.along.stride, length};
    const auto put = [&](Index j, const Value& value) {
      results_.put(line * fastest_.extent + first + j, at + j * fastest_.stride, part, value);
    };
    if (!by_rows_) return reduce_columns(team, run, outputs, put);
    for (Index j = 0; j < outputs; ++j)
      put(j, fold_run<Value>(params_.op, params_.x + run.start.x + j * fastest_.stride.x, run.stride.x, length));
  }

private:
  template <class Put> void reduce_columns(const Team<Exec>& team, const Run& run, Index columns, Put put) const {
    constexpr Index rows_in_sum = 32;
    const Op op = params_.op;
    const Index stride = fastest_.stride.x;
    auto* const sums = team.template scratch<Value>(most_columns);
    auto* const totals = team.template scratch<Accumulator<Value, Op>>(most_columns);
    std::fill_n(totals, columns, Accumulator<Value, Op>(op));
    for (Index first = 0; first < run.count; first += rows_in_sum) {
      std::fill_n(sums, columns, identity_of<Value>(op));
      for (Index i = first; i < smaller(first + rows_in_sum, run.count); ++i) {
        const T* const row = params_.x + run.start.x + i * run.stride.x;
        if (stride == 1) {
          for (Index j = 0; j < columns; ++j) sums[j] = op(sums[j], convert<Value>(row[j]));
        } else {
          for (Index j = 0; j < columns; ++j) sums[j] = op(sums[j], convert<Value>(row[j * stride]));
        }
      }
      for (Index j = 0; j < columns; ++j) totals[j].add(op, sums[j]);
    }
    for (Index j = 0; j < columns; ++j) put(j, totals[j].total(op));
  }

  Params params_;
  bool by_rows_;
  Axis fastest_;
  Walk others_;
  Index block_;
  FastDivmod blocks_;
  ResultsOf<Params> results_{};
};

} // namespace cobble::detail
