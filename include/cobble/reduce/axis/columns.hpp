#pragma once

// The team kernel of a reduction along an axis that is not the fastest. A thread takes Width neighbouring outputs. The
// parts are interleaved, so that the threads read one stretch of memory together even when there are few columns.

#include <cobble/reduce/axis/params.hpp>
#include <cobble/reduce/visit.hpp>

#include <numeric>

namespace cobble::detail {

template <class Exec, class Params, int Width> class ReduceColumns {
  using T = typename Params::Element;
  using Value = typename Params::Value;
  using Op = typename Params::Operator;
  using Out = typename Params::Output;
  using Source = Operands<Elements<T>>;
  static constexpr int batch = sizeof(T) == 1 && Width > 1 ? 12 : Source::template batch<Width>;
  static constexpr int out_width = smaller(Width, pack_width<Exec, Out>);

  /// Narrow elements need packs even where rows are not aligned. With the right number of parts a thread's rows are all
  /// misaligned alike, so it shifts its columns to a pack, and drops the results of those that are not the view's.
  static constexpr bool may_shift = Width > 1 && sizeof(T) <= 2 && Number<T> && !OwnReduction<Op>;

  struct Totals {
    template <int Count> KOKKOS_FORCEINLINE_FUNCTION void add(const Batch<Source, Count, Width>& rows) {
      using Partial = PartialOf<Value, Op, T>;
      COBBLE_UNROLL
      for (int j = 0; j < Width; ++j)
        column[j].add(op, static_cast<Value>(fold_tree<Partial, Count>(op, [&](int i) {
                        return i < rows.present ? convert<Partial>(rows.x[i][j]) : identity_of<Partial>(op);
                      })));
    }

    const Op& op;
    Accumulator<Value, Op> column[Width];
  };

public:
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int teams_per_unit = may_shift ? 4 : 0;
  static constexpr Index scratch = 0;

  static bool is_aligned(const Params& params) {
    const Axis& fastest = params.kept.axis[0];
    return fastest.stride.x == 1 && fastest.extent % Width == 0 && params.along.stride.x % Width == 0 &&
           starts_pack<Width>(params.x) && params.kept.steps_by(Width, &Offsets::x, 1);
  }

  /// Shifts must repay the results of more parts.
  static bool takes(const Params& given) {
    const Params params = with_rows_joined(given);
    constexpr Index fewest_rows = 64 * Width;
    const Axis& fastest = params.kept.axis[0];
    return is_aligned(params) || (may_shift && fastest.stride.x == 1 && fastest.extent > Width &&
                                  params.along.stride.x >= Width && params.along.extent >= fewest_rows);
  }

  explicit ReduceColumns(const Params& params) : ReduceColumns(with_rows_joined(params), params) {}

  /// Each part gives so many results for an output.
  [[nodiscard]] Index joined_rows() const { return joined_; }

  [[nodiscard]] Index threads_in_part() const { return packs_in_line_.divisor() * lines_.size(); }
  [[nodiscard]] Index steps() const { return ceil_div(along_.extent, batch); }
  [[nodiscard]] Index parts_multiple() const { return shifts_ ? Width / std::gcd(along_.stride.x, Index{Width}) : 1; }
  void write_to(const ResultsOf<Params>& results) {
    results_ = results;
    parts_ = results.parts / joined_;
    inner_ = FastDivmod(are_parts_inner_ ? parts_ : lines_.size());
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto [rest, pack] = packs_in_line_(team.index() * threads + team.rank());
    const auto [outer, inner] = inner_(rest);
    const Index part = are_parts_inner_ ? inner : outer;
    const Index line = are_parts_inner_ ? outer : inner;
    if (part >= parts_ || line >= lines_.size()) return;
    const Offsets start = lines_(line);
    const int to_pack = may_shift ? source_.x.template before_pack<Width>(start.x + part * along_.stride.x) : 0;
    const Index col = pack * Width - (-to_pack & (Width - 1));
    if (col >= across_.extent) return;
    const Offsets at = start + col * across_.stride;

    Totals totals{op_, {}};
    COBBLE_UNROLL
    for (auto& column : totals.column) column = Accumulator<Value, Op>(op_);
    Run rows{at, along_.stride, along_.extent};
    Share share{part, parts_};
    if constexpr (may_shift) add_outer_rows(rows, share, totals);
    visit_packs<batch, Width, PlainLoads>(source_, rows, share, totals);

    if constexpr (may_shift) {
      if (joined_ > 1) return put_joined(totals, start, line, col, part);
    }
    if (stores_wide(at.y)) {
      Pack<Out, out_width> outputs;
      COBBLE_UNROLL
      for (int j = 0; j < out_width; ++j) outputs[j] = convert<Out>(totals.column[j].total(op_));
      return store_pack(outputs, results_.out + at.y);
    }
    COBBLE_UNROLL
    for (int j = 0; j < Width; ++j)
      if (!may_shift || (col + j >= 0 && col + j < across_.extent))
        results_.put(line * across_.extent + col + j, at + j * across_.stride, part, totals.column[j].total(op_));
  }

private:
  ReduceColumns(const Params& params, const Params& given)
      : source_{{params.x}, {}}, along_(params.along), across_(params.kept.axis[0]), lines_(params.kept.without(0)),
        joined_(rows_to_join(given)), columns_(given.kept.axis[0].extent),
        left_over_(given.along.extent % joined_ * columns_.divisor()), span_(given.span()), op_(params.op),
        shifts_(may_shift && !is_aligned(params)),
        packs_in_line_(ceil_div(across_.extent + (shifts_ ? Width - 1 : 0), Width)),
        are_parts_inner_(params.kept.rank == 1 || along_.stride.x < params.kept.axis[1].stride.x) {}

  /// Short rows that follow each other without gaps would waste most of their packs, so several count as one.
  static Index rows_to_join(const Params& params) {
    const Axis& fastest = params.kept.axis[0];
    const Index most = smaller(params.along.extent / (64 * Width), 64 / fastest.extent);
    const bool joins = may_shift && fastest.stride.x == 1 && params.along.stride.x == fastest.extent &&
                       fastest.extent % Width != 0 && most >= Width;
    return joins ? most - most % Width : 1;
  }

  static Params with_rows_joined(Params params) {
    const Index rows = rows_to_join(params);
    params.along = {params.along.extent / rows, rows * params.along.stride};
    params.kept.axis[0].extent *= rows;
    return params;
  }

  /// The first part adds the rows that were too few to join.
  KOKKOS_FORCEINLINE_FUNCTION void put_joined(const Totals& totals, Offsets start, Index line, Index first,
                                              Index part) const {
    COBBLE_UNROLL
    for (int j = 0; j < Width; ++j) {
      if (first + j < 0 || first + j >= across_.extent) continue;
      Value total = totals.column[j].total(op_);
      if (part == 0 && first + j < left_over_)
        total = op_(total, convert<Value>(source_.x[start.x + along_.extent * along_.stride.x + first + j]));
      const auto [row, col] = columns_(first + j);
      results_.put(line * columns_.divisor() + col, {}, part * joined_ + row, total);
    }
  }

  /// Takes the first row or the last out of a thread's share, if its pack would leave the view's memory.
  KOKKOS_FORCEINLINE_FUNCTION void add_outer_rows(Run& rows, Share& share, Totals& totals) const {
    const auto add_singly = [&](Index first) {
      Batch<Source, 1, Width> row{{}, {}, 1};
      COBBLE_UNROLL
      for (int j = 0; j < Width; ++j) row.x[0][j] = source_.x[clamped<Index>(first + j, 0, span_ - 1)];
      totals.add(row);
    };
    if (const Index last = rows.start.x + (rows.count - 1) * rows.stride.x; shifts_ && last + Width > span_)
      if (--rows.count % share.threads == share.rank) add_singly(last);
    if (shifts_ && share.rank == 0 && rows.start.x < 0) {
      add_singly(rows.start.x);
      share.rank = share.threads;
    }
  }

  /// With a short axis, the stores are much of the traffic.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool stores_wide(Index offset) const {
    return out_width == Width && results_.parts == 1 && across_.stride.y == 1 && !shifts_ &&
           starts_pack<Width>(results_.out + offset);
  }

  Source source_;
  Axis along_;
  Axis across_; ///< The fastest of the kept axes.
  Walk lines_;  ///< The others.
  Index joined_;
  FastDivmod columns_; ///< Of a row that is not joined.
  Index left_over_;    ///< The elements after the last joined row.
  Index span_;
  Op op_;
  bool shifts_;
  FastDivmod packs_in_line_;
  bool are_parts_inner_; ///< Whether a line's next part is nearer in memory than the next line.
  Index parts_ = 1;
  FastDivmod inner_;
  ResultsOf<Params> results_{};
};

} // namespace cobble::detail
