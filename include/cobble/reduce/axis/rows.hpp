#pragma once

// The team kernels of a reduction along the fastest axis.

#include <cobble/reduce/axis/params.hpp>
#include <cobble/reduce/thread_reducer.hpp>
#include <cobble/reduce/visit.hpp>
#include <cobble/team/range_reducer.hpp>
#include <cobble/team/reduce.hpp>

#include <bit>
#include <optional>

namespace cobble::detail {

/// A run of lanes shares each row. It must be dense, unless Loads is void.
template <class Exec, class Params, class Loads> class ReduceRows {
  using T = typename Params::Element;
  using Source = Operands<Elements<T>>;
  static constexpr int width = std::is_void_v<Loads> ? 1 : Source::template width<Exec>;
  static constexpr int batch = width * Source::template batch<width>;

public:
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr Index scratch = 0;

  static bool takes(const Params& params) {
    return params.along.stride.x == 1 && reinterpret_cast<std::uintptr_t>(params.x) % sizeof(T) == 0;
  }

  explicit ReduceRows(const Params& params)
      : source_{{params.x}, {}}, along_(params.along), kept_(params.kept), op_(params.op), span_(params.span()) {
    const Index sharers =
        sharers_of_row(along_.extent * bytes_of<T>, batch * bytes_of<T>, kept_.size() * along_.extent * bytes_of<T>);
    lane_bits_ =
        std::countr_zero(std::bit_ceil(static_cast<unsigned>(clamped<Index>(sharers, 1, Traits<Exec>::lanes))));
  }

  [[nodiscard]] Index threads_in_part() const { return kept_.size() << lane_bits_; }
  [[nodiscard]] Index steps() const { return ceil_div(along_.extent, Index{batch} << lane_bits_); }

  void write_to(const ResultsOf<Params>& results) {
    results_ = results;
    parts_ = FastDivmod(results.parts);
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const int lanes = 1 << lane_bits_;
    const auto [row, part] = parts_((team.index() * threads + team.rank()) >> lane_bits_);
    const Share share{team.rank() & (lanes - 1), lanes, part, parts_.divisor()};
    const Offsets at = kept_(row);
    ThreadReducer<typename Params::Value, typename Params::Operator> mine(op_);
    if (row < kept_.size()) {
      if constexpr (width > 1) {
        visit_row<width, Loads>(source_, {.start = at, .count = along_.extent}, span_, share, mine);
      } else {
        visit_strided(source_, {at, along_.stride, along_.extent}, share, mine);
      }
    }
    const auto total = lane_reduce(team, mine.total(), op_, lanes);
    if (row < kept_.size() && share.rank == 0) results_.put(row, at, part, total);
  }

private:
  Source source_;
  Axis along_;
  Walk kept_;
  typename Params::Operator op_;
  Index span_;
  int lane_bits_ = 0;
  FastDivmod parts_;
  ResultsOf<Params> results_{};
};

/// For short rows that follow each other closely: a team stages many, and a thread reduces each.
template <class Exec, class Params> class ReduceShortRows {
  using T = typename Params::Element;
  using Stage = RangeReducer<Exec, T, typename Params::Value, typename Params::Operator>;
  /// The stage reduces what is in the gaps too, which a user's operator must not see.
  static constexpr bool may_have_gaps = Number<T> && !OwnReduction<typename Params::Operator>;

public:
  static constexpr int threads = Stage::threads;

  static std::optional<ReduceShortRows> plan(const Params& params) {
    const Index length = params.along.extent;
    const Index step = params.along.stride.x;
    const Axes& kept = params.kept;
    if (!params.is_by_rows() || length > smaller(Stage::longest_for_a_thread, Stage::capacity)) return std::nullopt;
    const bool has_gaps = kept.rank > 1 || kept.axis[0].stride.x != length * step;
    const Index rows = has_gaps ? rows_with_gaps(params) : Stage::capacity / length;
    if (rows == 0) return std::nullopt;
    // Rows in eights, where there are many, keep the stores aligned.
    return ReduceShortRows(params, static_cast<int>(rows >= 64 ? rows - rows % 8 : rows));
  }

  [[nodiscard]] Launch shape() const {
    return {.teams = ceil_div(kept_.size(), rows_in_team_), .scratch = Stage::bytes_for(Stage::capacity)};
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index first = team.index() * rows_in_team_;
    const auto rows = static_cast<int>(smaller<Index>(rows_in_team_, kept_.size() - first));
    const Offsets start = kept_(first);
    const int count = has_lines_ ? static_cast<int>(kept_(first + rows - 1).x - start.x) : (rows - 1) * pitch_;
    const Stage stage(team, op_, x_ + start.x, step_, count + length_);
    stage.finish_loading(team);
    COBBLE_KEEP_ROLLED
    for (int row = team.rank(); row < rows; row += threads) {
      const Offsets at = has_lines_ ? kept_(first + row) : start + Offsets{row * pitch_, row * out_stride_};
      const auto from = static_cast<int>(at.x - start.x);
      out_[at.y] = convert<typename Params::Output>(stage.reduce(from, from + length_));
    }
  }

private:
  ReduceShortRows(const Params& params, int rows)
      : x_(params.x), out_(params.out), op_(params.op), kept_(params.kept), step_(params.along.stride.x),
        out_stride_(params.kept.axis[0].stride.y), length_(static_cast<int>(params.along.extent)),
        pitch_(step_ == 1 ? static_cast<int>(params.kept.axis[0].stride.x) : length_), rows_in_team_(rows),
        has_lines_(params.kept.rank > 1) {}

  /// As many as the stage holds, or 0 if gaps would take over a third of it.
  static Index rows_with_gaps(const Params& params) {
    const Index length = params.along.extent;
    Index rows = may_have_gaps && params.along.stride.x == 1 ? Stage::capacity / length : 0;
    while (rows > 0 && longest_stretch(params, rows) > Stage::capacity) rows -= ceil_div(rows, 32);
    return 3 * rows * length >= 2 * Index{Stage::capacity} ? rows : 0;
  }

  /// The most elements that so many consecutive dense rows span; too many if they are not in order.
  static Index longest_stretch(const Params& params, Index rows) {
    Index stretch = params.along.extent;
    Index inner = 1;
    Index line = 0;
    for (int i = 0; i < params.kept.rank; inner *= params.kept.axis[i++].extent) {
      const Axis& axis = params.kept.axis[i];
      if (axis.stride.x < line) return Limits<Index>::top;
      stretch += ceil_div(rows - 1, inner) * (axis.stride.x - line);
      line = axis.extent * axis.stride.x;
    }
    return stretch;
  }

  const T* x_;
  typename Params::Output* out_;
  typename Params::Operator op_;
  Walk kept_;
  Index step_;
  Index out_stride_;
  int length_;
  int pitch_; ///< From row to row in the stage.
  int rows_in_team_;
  bool has_lines_; ///< Whether the rows lie along more than one axis.
};

} // namespace cobble::detail
