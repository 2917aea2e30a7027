#pragma once

// The host's axis reduction. A team takes a block of neighbouring outputs from each of a band of lines, and one stretch
// of the axis.

#include <cobble/backend/host/moves.hpp>
#include <cobble/reduce/axis/params.hpp>

#include <algorithm>

namespace cobble::detail {

template <class Exec, class Params> class HostAxis {
  using T = typename Params::Element;
  using Value = typename Params::Value;
  using Op = typename Params::Operator;
  using Partial = PartialOf<Value, Op, T>;
  static constexpr Index most_columns =
      larger<Index>((16 << 10) / bytes_of<Value>, 1); // Their sums stay in the first cache.
  static constexpr Index elements_in_step = 1 << 12;
  static constexpr Index rows_in_sum = std::integral<Value> ? terms_in_partial : 128; // So many need no Accumulator.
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
        fastest_(params.kept.axis[0]), second_(params.kept.rank > 1 ? params.kept.axis[1] : Axis{}),
        others_(params.kept.without(0).without(0)),
        block_(even_part(fastest_.extent, params.is_by_rows()
                                              ? smaller(ceil_div(elements_in_step, params.along.extent), most_columns)
                                              : most_columns)),
        band_(
            params.kept.rank > 1 && second_.stride.x < fastest_.stride.x
                ? second_.extent
                : clamped<Index>(elements_in_step / larger<Index>(block_ * params.along.extent, 1), 1, second_.extent)),
        blocks_(ceil_div(fastest_.extent, block_)), bands_(ceil_div(second_.extent, band_)) {}

  [[nodiscard]] Index threads_in_part() const { return blocks_.divisor() * bands_.divisor() * others_.size(); }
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
    const auto [rest, block] = blocks_(item.quotient);
    const FastDivmod::Result band = bands_(rest);
    const Index first = block * block_;
    const Index outputs = smaller(block_, fastest_.extent - first);
    auto* const sums = team.template scratch<Partial>(most_columns);
    auto* const totals = team.template scratch<Accumulator<Value, Op>>(most_columns);
    const Offsets corner = others_(band.quotient) + first * fastest_.stride + part * stretch_ * params_.along.stride;
    for (Index line = band.remainder * band_; line < smaller((band.remainder + 1) * band_, second_.extent); ++line) {
      const Offsets at = corner + line * second_.stride;
      const T* const x = params_.x + at.x;
      if (!by_rows_ && params_.kept.rank > 1 && length * outputs * bytes_of<T> <= most_prefetched_block)
        for (Index i = 0; i < length; ++i)
          prefetch_run(x, second_.stride.x + i * params_.along.stride.x, fastest_.stride.x, outputs);
      const auto put = [&](Index j, const Value& value) {
        results_.put((band.quotient * second_.extent + line) * fastest_.extent + first + j, at + j * fastest_.stride,
                     part, value);
      };
      if (by_rows_) {
        reduce_rows(x, length, outputs, put);
      } else if (length > rows_in_sum || parts_.divisor() > 1 || joined_rows(length, outputs) > 1) {
        reduce_long_columns(x, length, outputs, sums, totals);
        for (Index j = 0; j < outputs; ++j) put(j, totals[j].total(params_.op));
      } else {
        reduce_short_columns(x, length, outputs, sums, results_.out + at.y);
      }
    }
  }

private:
  template <class Put> COBBLE_HOST_HOT_LOOP void reduce_rows(const T* x, Index length, Index rows, Put put) const {
    const Op op = params_.op;
    for (Index i = 0; i < rows; ++i, x += fastest_.stride.x) {
      // The compiler vectorises a plain loop over integers, which here needs no call.
      if (std::integral<Value> && !OwnReduction<Op> && params_.along.stride.x == 1 && length <= terms_in_partial) {
        auto total = identity_of<Partial>(op);
        for (Index j = 0; j < length; ++j) total = op(total, convert<Partial>(x[j]));
        put(i, static_cast<Value>(total));
      } else {
        put(i, fold_run<Value>(op, x, params_.along.stride.x, length));
      }
    }
  }

  void reduce_short_columns(const T* x, Index length, Index columns, Partial* sums,
                            typename Params::Output* out) const {
    if constexpr (std::same_as<Partial, typename Params::Output>) {
      if (fastest_.stride.y == 1) return fold(x, length, params_.along.stride.x, columns, out);
    }
    fold(x, length, params_.along.stride.x, columns, sums);
    if constexpr (Number<typename Params::Output>) {
      copy_run(sums, out, {1, fastest_.stride.y}, columns);
    } else {
      for (Index j = 0; j < columns; ++j)
        out[j * fastest_.stride.y] = convert<typename Params::Output>(static_cast<Value>(sums[j]));
    }
  }

  /// Short rows that follow each other without gaps are reduced several at a time, as one long row.
  [[nodiscard]] Index joined_rows(Index length, Index columns) const {
    constexpr Index long_row = smaller<Index>(128, most_columns);
    const bool has_no_gaps = params_.along.stride.x == columns * fastest_.stride.x;
    return has_no_gaps && length >= 4 * long_row ? larger<Index>(long_row / columns, 1) : 1;
  }

  void reduce_long_columns(const T* x, Index length, Index columns, Partial* sums,
                           Accumulator<Value, Op>* totals) const {
    const Op op = params_.op;
    const Index pitch = params_.along.stride.x;
    const Index joined = joined_rows(length, columns);
    std::fill_n(totals, columns, Accumulator<Value, Op>(op));
    for (Index first = 0; first < length;) {
      const Index together = smaller(joined, length - first);
      const Index rows = smaller(rows_in_sum, (length - first) / together);
      fold(x + first * pitch, rows, together * pitch, together * columns, sums);
      for (Index row = 0; row < together; ++row)
        for (Index j = 0; j < columns; ++j) totals[j].add(op, static_cast<Value>(sums[row * columns + j]));
      first += rows * together;
    }
  }

  void fold(const T* x, Index rows, Index pitch, Index columns, Partial* sums) const {
    const auto with_stride = [&](auto stride) {
      fold_columns(
          params_.op, rows, columns, [=](Index i, Index j) { return convert<Partial>(x[i * pitch + j * stride]); },
          sums);
    };
    fastest_.stride.x == 1 ? with_stride(std::integral_constant<Index, 1>()) : with_stride(fastest_.stride.x);
  }

  Params params_;
  bool by_rows_;
  Axis fastest_;
  Axis second_;
  Walk others_;
  Index block_; ///< A team's outputs along `fastest_`.
  Index band_;  ///< Those along `second_`: enough to repay finding them, or all if they share cache lines.
  FastDivmod blocks_;
  FastDivmod bands_;
  ResultsOf<Params> results_{};
  FastDivmod parts_;
  Index stretch_ = 0;
};

} // namespace cobble::detail
