#pragma once

// The team kernels of a reduction along the fastest axis.

#include <cobble/reduce/axis/params.hpp>
#include <cobble/reduce/thread_reducer.hpp>
#include <cobble/reduce/visit.hpp>
#include <cobble/team/range_reducer.hpp>
#include <cobble/team/reduce.hpp>

#include <bit>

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

/// For short rows that follow each other without gaps: a team stages many, and a thread reduces each.
template <class Exec, class Params> struct ReduceShortRows {
  using Stage = RangeReducer<Exec, typename Params::Element, typename Params::Value, typename Params::Operator>;
  static constexpr int threads = Stage::threads;

  static bool takes(const Params& params) {
    return params.is_by_rows() && params.along.extent <= smaller(Stage::longest_for_a_thread, Stage::capacity) &&
           params.kept.rank == 1 && params.kept.axis[0].stride.x == params.along.extent * params.along.stride.x;
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Axis& kept = params.kept.axis[0];
    const auto length = static_cast<int>(params.along.extent);
    const Index first = team.index() * rows_in_team;
    const auto rows = static_cast<int>(smaller<Index>(rows_in_team, kept.extent - first));
    const Stage stage(team, params.op, params.x + first * kept.stride.x, params.along.stride.x, rows * length);
    stage.finish_loading(team);
    Index at = (first + team.rank()) * kept.stride.y;
    COBBLE_KEEP_ROLLED
    for (int row = team.rank(); row < rows; row += threads, at += threads * kept.stride.y)
      params.out[at] = convert<typename Params::Output>(stage.reduce(row * length, (row + 1) * length));
  }

  Params params;
  int rows_in_team;
};

} // namespace cobble::detail
