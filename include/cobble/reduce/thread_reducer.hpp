#pragma once

#include <cobble/backend/host/simd.hpp>
#include <cobble/reduce/operands.hpp>
#include <cobble/team/accumulator.hpp>
#include <cobble/view/convert.hpp>

namespace cobble::detail {

template <class T> struct WidenedFor {
  using type = Computed<T>;
};
template <std::integral T> struct WidenedFor<T> {
  using type = std::conditional_t<Integer<T> && std::is_unsigned_v<T>, std::uint64_t, std::int64_t>;
};

/// The type in which sums and products of T are formed: halves in float, integers in 64 bits.
template <class T> using Widened = typename WidenedFor<T>::type;

template <class Op, class T> struct ReducedFor {
  using value = std::conditional_t<Arithmetic<Op>, Widened<T>, Computed<T>>;
  using result = std::conditional_t<Arithmetic<Op>, Widened<T>, T>;
};
template <OwnReduction Op, class T> struct ReducedFor<Op, T> {
  using value = std::remove_cvref_t<decltype(std::declval<const Op&>().identity())>;
  using result = value;
};

/// The type in which Op reduces elements of type T, and the type that it returns.
template <class Op, class T> using ValueOf = typename ReducedFor<Op, T>::value;
template <class Op, class T> using ResultOf = typename ReducedFor<Op, T>::result;

template <class Op, class T, class Out> struct CheckedFor {
  using type = ValueOf<Op, T>;
  static_assert(ConvertsTo<T, type>,
                "cobble: the elements cannot be converted to the type of the reduction's identity()");
  static_assert(ConvertsTo<type, Out>,
                "cobble: the reduction's result cannot be converted to the output view's element type");
};

/// ValueOf, with a clear error if T does not convert to it, or it to Out.
template <class Op, class T, class Out = ValueOf<Op, T>> using CheckedValue = typename CheckedFor<Op, T, Out>::type;

/// The map, or the finish, that changes nothing.
struct AsItIs {
  template <class T> KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& value, Index /*position*/ = 0) const {
    return value;
  }
};

/// A host's shorter runs are not worth vectors.
inline constexpr Index long_run = 32;

/// For the host: `sums[j]` becomes the reduction of `term(i, j)` over the rows i, in their order.
template <class Partial, class Op, class Term>
COBBLE_HOST_HOT_LOOP KOKKOS_FUNCTION void fold_columns(const Op op, Index rows, Index cols, const Term& term_at,
                                                       Partial* __restrict sums) {
  const Term term = term_at;
  if (rows % 2 == 1) {
    for (Index j = 0; j < cols; ++j) sums[j] = term(0, j);
  } else {
    for (Index j = 0; j < cols; ++j)
      sums[j] = rows == 0 ? identity_of<Partial>(op) : in_order(op, term(0, j), term(1, j));
  }
  for (Index i = 2 - rows % 2; i < rows; i += 2)
    for (Index j = 0; j < cols; ++j) sums[j] = in_order(op, sums[j], in_order(op, term(i, j), term(i + 1, j)));
}

/// The collector that reduces `map(x, y)` by `op`.
template <class Value, class Op, class Map = AsItIs> class ThreadReducer {
  /// Products of bytes are no wider than the integers that have partial sums.
  template <class Source>
  static constexpr bool has_narrow_terms =
      std::same_as<Map, AsItIs> || (requires { requires Map::is_product; } && sizeof(typename Source::First) == 1 &&
                                    sizeof(typename Source::Second) == 1);
  template <class Source>
  using PartialFor = std::conditional_t<has_narrow_terms<Source>, PartialOf<Value, Op, typename Source::First>, Value>;
  template <class Source, int Width>
  static constexpr bool sums_bytes =
      std::same_as<Map, AsItIs> && detail::sums_bytes<Value, Op, typename Source::First, Width>;

public:
  KOKKOS_FUNCTION explicit ThreadReducer(const Op& op, const Map& map = {}) : op_(op), map_(map), accumulator_(op) {}

  template <class Source, int Count, int Width>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Batch<Source, Count, Width>& batch) {
    using Partial = PartialFor<Source>;
    accumulator_.add(op_, static_cast<Value>(fold_tree<Partial, Count>(op_, [&](int i) {
                       if constexpr (sums_bytes<Source, Width>) {
                         return sum_of_bytes(batch.x[i], i < batch.present ? ~0U : 0);
                       } else {
                         const Partial pack = fold_tree<Partial, Width>(
                             op_, [&](int j) { return term_of<Source>(batch.x[i][j], batch.y[i][j]); });
                         return i < batch.present ? pack : identity_of<Partial>(op_);
                       }
                     })));
  }

  template <class Source, int Count, int Width>
  KOKKOS_FORCEINLINE_FUNCTION void add(const MaskedBatch<Source, Count, Width>& batch) {
    using Partial = PartialFor<Source>;
    auto total = identity_of<Partial>(op_);
    COBBLE_UNROLL
    for (int i = 0; i < Count; ++i) {
      if constexpr (sums_bytes<Source, Width>) {
        total += sum_of_bytes(batch.x[i], batch.mask >> i * Width);
      } else {
        COBBLE_UNROLL
        for (int j = 0; j < Width; ++j)
          if (batch.has(i, j)) total = op_(total, term_of<Source>(batch.x[i][j], batch.y[i][j]));
      }
    }
    accumulator_.add(op_, static_cast<Value>(total));
  }

  template <class X> KOKKOS_FORCEINLINE_FUNCTION void add_term(const X& x) { accumulator_.add(op_, convert<Value>(x)); }

  template <int Count, class TermAt> KOKKOS_FORCEINLINE_FUNCTION void add_terms(const TermAt& term_at) {
    accumulator_.add(op_, fold_tree<Value, Count>(op_, [&](int i) { return convert<Value>(term_at(i)); }));
  }

  /// For the host. An op may have a faster way of its own with long runs.
  template <class Source> KOKKOS_FUNCTION void add(const Source& source, const Run& run) {
    if constexpr (requires { Op::fold_host_run(source, run); }) {
      if (run.count >= long_run) return accumulator_.add(op_, Op::fold_host_run(source, run));
    }
    const auto term = [&](Offsets at) { return term_of<Source>(source.x[at.x], source.y[at.y]); };
    if (run.stride == Offsets{1, 1} && (std::integral<Value> || run.count >= 2 * vector_slots)) {
      add_in_blocks(run.count, [&](Index i) { return term(run.start + Offsets{i, i}); });
    } else {
      add_in_blocks<scalar_slots>(run.count, [&](Index i) { return term(run.start + i * run.stride); });
    }
  }

  /// For the host: short dense runs, each a step along `rows` from the last, are reduced down their columns, which
  /// spares each run a horizontal reduction. False for others.
  template <class Source> KOKKOS_FUNCTION bool try_add_rows(const Source& source, const Run& run, const Axis& rows) {
    using Partial = PartialFor<Source>;
    constexpr Index most_cols = 1024 / bytes_of<Partial>;
    constexpr Index rows_in_block = 64;
    if (rows.extent < 4 || run.count > most_cols || !(run.stride == Offsets{1, 1})) return false;
    Partial sums[larger<Index>(most_cols, 1)];
    for (Index first = 0; first < rows.extent; first += rows_in_block) {
      const auto term = [this, source, start = run.start + first * rows.stride, step = rows.stride](Index i, Index j) {
        return term_of<Source>(source.x[start.x + i * step.x + j], source.y[start.y + i * step.y + j]);
      };
      fold_columns(op_, smaller(rows_in_block, rows.extent - first), run.count, term, sums);
      for (Index left = run.count; left > 1; left -= left / 2)
        for (Index j = 0; j < left / 2; ++j) sums[j] = op_(sums[j], sums[j + left - left / 2]);
      accumulator_.add(op_, static_cast<Value>(sums[0]));
    }
    return true;
  }

  /// For the host. It calls `term_at(i)` once for each i below `count`.
  template <class TermAt> void add_terms(Index count, const TermAt& term_at) {
    add_in_blocks(count, [&](Index i) { return convert<Value>(term_at(i)); });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value total() const { return accumulator_.total(op_); }

private:
  // A host's independent results: four vectors' worth, which the compiler keeps in registers, or four for strided
  // terms.
  static constexpr int vector_slots = Real<Value> ? smaller(4 * simd_bytes / static_cast<int>(sizeof(Value)), 64) : 2;
  static constexpr int scalar_slots = smaller(vector_slots, 4);

  template <class Source>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION PartialFor<Source> term_of(const typename Source::First& x,
                                                                       const typename Source::Second& y) const {
    if constexpr (std::same_as<PartialFor<Source>, Value>) {
      return convert<Value>(map_(x, y));
    } else {
      return static_cast<PartialFor<Source>>(map_(x, y));
    }
  }

  /// The compiler may reorder the built-in operations on integers, and vectorises their plain loop best.
  template <int Slots = 0, class TermAt>
    requires(std::integral<Value> && !OwnReduction<Op>)
  COBBLE_HOST_HOT_LOOP KOKKOS_FUNCTION void add_in_blocks(Index count, TermAt term_at) {
    using Partial = decltype(term_at(0));
    for (Index first = 0; first < count; first += terms_in_partial) {
      auto partial = identity_of<Partial>(op_);
      const Index end = smaller(first + terms_in_partial, count);
      for (Index i = first; i < end; ++i) partial = op_(partial, term_at(i));
      accumulator_.add(op_, static_cast<Value>(partial));
    }
  }

  template <int Slots = vector_slots, class TermAt> KOKKOS_FUNCTION void add_in_blocks(Index count, TermAt term_at) {
    constexpr Index rounds_in_block = 32;
    Index i = 0;
    while (count - i >= Slots) {
      Value slot[Slots];
      for (int s = 0; s < Slots; ++s) slot[s] = term_at(i + s);
      const Index end = i + smaller((count - i) / Slots, rounds_in_block) * Slots;
      for (i += Slots; i < end; i += Slots) {
        COBBLE_HOST_UNROLL
        for (int s = 0; s < Slots; ++s) slot[s] = in_order(op_, slot[s], term_at(i + s));
      }
      for (int half = Slots / 2; half > 0; half /= 2)
        for (int s = 0; s < half; ++s) slot[s] = op_(slot[s], slot[s + half]);
      accumulator_.add(op_, slot[0]);
    }
    if (i == count) return;
    Value rest = term_at(i);
    while (++i < count) rest = in_order(op_, rest, term_at(i));
    accumulator_.add(op_, rest);
  }

  Op op_;
  Map map_;
  Accumulator<Value, Op> accumulator_;
};

/// A host thread's reduction of `count` elements, `stride` apart.
template <class Value, class Op, class T>
KOKKOS_FUNCTION Value fold_run(const Op& op, const T* first, Index stride, Index count) {
  using Partial = PartialOf<Value, Op, T>;
  if (count < long_run * (std::same_as<Partial, Value> ? 1 : 4)) {
    auto total = identity_of<Partial>(op);
    for (Index i = 0; i < count; ++i) total = op(total, convert<Partial>(first[i * stride]));
    return static_cast<Value>(total);
  }
  ThreadReducer<Value, Op> reducer(op);
  reducer.add(Operands<Elements<T>>{{first}, {}}, Run{{}, {stride, 1}, count});
  return reducer.total();
}

} // namespace cobble::detail
