#pragma once

// The team kernels of an axis reduction. Each says how many threads it gives to one part of all outputs, and
// how many steps those would take if there were only one part.

#include <cobble/reduce/axis/params.hpp>
#include <cobble/reduce/thread_reducer.hpp>
#include <cobble/reduce/visit.hpp>
#include <cobble/team/range_reducer.hpp>
#include <cobble/team/reduce.hpp>

#include <bit>

namespace cobble::detail {

/// For rows: a run of lanes shares each, as many as leaves a lane one batch.
template <class Exec, class Params, class Loads> class ReduceRows {
  using T = typename Params::Element;
  using Source = Operands<Elements<T>>;
  static constexpr int width = Source::template width<Exec>;

public:
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr Index scratch = 0;

  explicit ReduceRows(const Params& params)
      : source_{{params.x}, {}}, along_(params.along), kept_(params.kept), op_(params.op),
        wide_(along_.stride.x == 1 && reinterpret_cast<std::uintptr_t>(params.x) % sizeof(T) == 0),
        batch_(wide_ ? width * Source::template batch<width> : Source::template batch<1>),
        lane_bits_(static_cast<int>(std::bit_width(
            static_cast<unsigned>(clamped<Index>(ceil_div(along_.extent, batch_), 1, Traits<Exec>::lanes) - 1)))) {}

  [[nodiscard]] Index threads_in_part() const { return kept_.size() << lane_bits_; }
  [[nodiscard]] Index steps() const { return ceil_div(along_.extent, Index{batch_} << lane_bits_); }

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
      if (wide_) {
        visit_contiguous<width, Loads>(source_, {.start = at, .count = along_.extent}, share, mine);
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
  bool wide_;
  int batch_;
  int lane_bits_;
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

/// For columns: a thread takes Width neighbouring outputs. The parts are interleaved, so that the threads
/// read one stretch of memory together even when there are few columns.
template <class Exec, class Params, int Width> class ReduceColumns {
  using T = typename Params::Element;
  using Value = typename Params::Value;
  using Op = typename Params::Operator;
  using Source = Operands<Elements<T>>;
  static constexpr int batch = Source::template batch<Width>;

  struct Totals {
    KOKKOS_FORCEINLINE_FUNCTION void add(const Batch<Source, batch, Width>& rows) {
      COBBLE_UNROLL
      for (int j = 0; j < Width; ++j)
        column[j].add(op, fold_tree<Value, batch>(op, [&](int i) {
                        return i < rows.present ? convert<Value>(rows.x[i][j]) : identity_of<Value>(op);
                      }));
    }

    const Op& op;
    Accumulator<Value, Op> column[Width];
  };

public:
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr Index scratch = 0;

  static bool takes(const Params& params) {
    const Axis& fastest = params.kept.axis[0];
    return fastest.stride.x == 1 && fastest.extent % Width == 0 && params.along.stride.x % Width == 0 &&
           starts_pack<Width>(params.x) && params.kept.steps_by(Width, &Offsets::x, 1);
  }

  explicit ReduceColumns(const Params& params)
      : source_{{params.x}, {}}, along_(params.along), kept_(params.kept), next_output_(params.kept.axis[0].stride),
        op_(params.op), packs_(kept_.size() / Width) {}

  [[nodiscard]] Index threads_in_part() const { return packs_.divisor(); }
  [[nodiscard]] Index steps() const { return ceil_div(along_.extent, batch); }
  void write_to(const ResultsOf<Params>& results) { results_ = results; }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto [part, pack] = packs_(team.index() * threads + team.rank());
    if (part >= results_.parts) return;
    const Offsets at = kept_(pack * Width);
    Totals totals{op_, {}};
    COBBLE_UNROLL
    for (auto& column : totals.column) column = Accumulator<Value, Op>(op_);
    visit_packs<batch, Width, PlainLoads>(source_, {at, along_.stride, along_.extent}, {part, results_.parts}, totals);
    if (stores_wide(at.y)) {
      Pack<Out, out_width> outputs;
      COBBLE_UNROLL
      for (int j = 0; j < out_width; ++j) outputs[j] = convert<Out>(totals.column[j].total(op_));
      return store_pack(outputs, results_.out + at.y);
    }
    COBBLE_UNROLL
    for (int j = 0; j < Width; ++j)
      results_.put(pack * Width + j, at + j * next_output_, part, totals.column[j].total(op_));
  }

private:
  using Out = typename Params::Output;
  static constexpr int out_width = smaller(Width, pack_width<Exec, Out>);

  /// With a short axis, the stores are much of the traffic.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool stores_wide(Index offset) const {
    return out_width == Width && results_.parts == 1 && next_output_.y == 1 &&
           starts_pack<Width>(results_.out + offset);
  }

  Source source_;
  Axis along_;
  Walk kept_;
  Offsets next_output_;
  Op op_;
  FastDivmod packs_;
  ResultsOf<Params> results_{};
};

} // namespace cobble::detail
