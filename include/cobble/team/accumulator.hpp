#pragma once

#include <cobble/backend/compiler.hpp>
#include <cobble/base/index.hpp>
#include <cobble/team/operators.hpp>

namespace cobble::detail {

/// The type in which up to `terms_in_partial` terms of type T are reduced on their way to a Value. Sums of narrow
/// integers fit 32 bits, which add several times faster than 64.
template <class Value, class Op, class T>
using PartialOf = std::conditional_t<std::same_as<Op, Sum> && std::integral<Value> && std::integral<T> &&
                                         sizeof(T) <= 2 && sizeof(Value) == 8,
                                     int, Value>;
inline constexpr Index terms_in_partial = 1 << 15;

/// Whether packs of Width such terms are bytes that can be summed a word at a time.
template <class Value, class Op, class T, int Width>
inline constexpr bool sums_bytes = !std::same_as<PartialOf<Value, Op, T>, Value> && sizeof(T) == 1 && Width % 4 == 0;

/// One thread's running result.
template <class Value, class Op> class Accumulator {
public:
  Accumulator() = default;
  KOKKOS_FUNCTION explicit Accumulator(const Op& op) : total_(identity_of<Value>(op)) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(const Op& op, const Value& value) { total_ = op(total_, value); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value total(const Op& /*op*/) const { return total_; }

private:
  Value total_;
};

/// A floating-point sum carries each 64 terms to the next level, like an odometer, so that its error
/// grows as a tree's does however many terms one thread adds.
template <class Value>
  requires(!std::integral<Value>)
class Accumulator<Value, Sum> {
public:
  Accumulator() = default;
  KOKKOS_FUNCTION explicit Accumulator(Sum /*op*/) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(Sum op, const Value& value) {
    level_[0] = op(level_[0], value);
    ++count_;
    COBBLE_UNROLL
    for (int i = 1; i < levels; ++i) {
      if (count_ % (1U << 6 * i) != 0) break;
      level_[i] = op(level_[i], level_[i - 1]);
      level_[i - 1] = Value{};
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value total(Sum op) const {
    return op(op(op(level_[0], level_[1]), level_[2]), level_[3]);
  }

private:
  static constexpr int levels = 4;

  Value level_[levels] = {};
  unsigned count_ = 0;
};

/// `op(a, b)`, where a is known to come first in the view. An op may have a cheaper `in_order` for that.
template <class Op, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value in_order(const Op& op, const Value& a, const Value& b) {
  if constexpr (requires { Op::in_order(a, b); }) {
    return Op::in_order(a, b);
  } else {
    return op(a, b);
  }
}

/// Reduces `term(First)` to `term(First + Count - 1)`, which are in the view's order, as a balanced tree.
template <class Value, int Count, int First = 0, class Op, class Term>
KOKKOS_FORCEINLINE_FUNCTION Value fold_tree(const Op& op, const Term& term) {
  if constexpr (Count == 1) {
    return term(First);
  } else {
    return in_order(op, fold_tree<Value, Count / 2, First>(op, term),
                    fold_tree<Value, Count - Count / 2, First + Count / 2>(op, term));
  }
}

} // namespace cobble::detail
