#pragma once

// What a sort moves: keys, and the values that go with them, between the caller's views and a spare copy.

#include <cobble/sort/order.hpp>
#include <cobble/team/prefetch.hpp>
#include <cobble/team/run.hpp>

#include <functional>

namespace cobble::detail {

struct NoValue {};

/// Values are only moved, so all types of one size and alignment share their kernels.
template <std::size_t Bytes, std::size_t Alignment> struct __attribute__((aligned(Alignment), may_alias)) Opaque {
  using Word = UnsignedOf<smaller<std::size_t>(Alignment, 8)>;
  Word word[Bytes / sizeof(Word)];
};
template <class T> using OpaqueOf = Opaque<sizeof(T), alignof(T)>;

template <class T> Vector<OpaqueOf<T>> as_opaque(const Vector<T>& values) {
  return {reinterpret_cast<OpaqueOf<T>*>(values.data), {values.extent[0]}, {values.stride[0]}};
}

template <class T> Vector<T> as_vector(T* data, Index count) { return {data, {count}, {1}}; }

template <class Key, class Value> struct Record {
  Key key;
  Value value;
};
template <class Key> struct Record<Key, NoValue> {
  Key key;
};

template <class Order> struct ByKey {
  template <class Item> KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Item& a, const Item& b) const {
    return order(a.key, b.key);
  }

  Order order;
};

template <class K, class V = NoValue> struct Records {
  using Key = K;
  using Value = V;
  using Item = Record<Key, Value>;
  static constexpr bool has_values = !std::same_as<Value, NoValue>;
  static constexpr Index bytes = bytes_of<Key> + (has_values ? bytes_of<Value> : 0);

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index size() const { return keys.extent[0]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Key& key(Index i) const { return keys[i]; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Item get(Index i) const {
    if constexpr (has_values) {
      return {keys[i], values[i]};
    } else {
      return {keys[i]};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(Index i, const Item& item) const {
    keys[i] = item.key;
    if constexpr (has_values) values[i] = item.value;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool assume_dense() {
    return has_values ? detail::assume_dense(keys, values) : detail::assume_dense(keys);
  }

  /// Those from `first` on.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Records from(Index first) const {
    Records rest = *this;
    rest.keys.data += first * keys.stride[0];
    if constexpr (has_values) rest.values.data += first * values.stride[0];
    return rest;
  }

  /// For the team that has Count from `first` on.
  template <int Count, class Team> KOKKOS_FORCEINLINE_FUNCTION void prefetch(const Team& team, Index first) const {
    cobble::prefetch<Count>(team, keys, first + prefetch_distance / bytes_of<Key>);
    if constexpr (has_values) cobble::prefetch<Count>(team, values, first); // They are needed much later.
  }

  /// The bytes that it takes to read and write all of them once.
  [[nodiscard]] double pass_bytes() const { return 2 * bytes_in<char>(size() * bytes); }

  Vector<Key> keys;
  Vector<Value> values = {};
};

/// Writes the records that are to be sorted, once nothing can fail for want of memory.
using Prepare = std::function<void()>;

/// A radix sort that runs several times in the same memory, each time on the keys that `prepare(round)` writes.
struct Rounds {
  int count = 1;
  std::function<void(int)> prepare = [](int /*round*/) {};
  double traffic_bytes = 0; ///< Of each `prepare`.
};

/// The copy that takes turns with the caller's views. It is allocated before anything is written.
template <class Exec, class Data> class SpareRecords {
public:
  SpareRecords(const Exec& exec, const Data& /*data*/, Index count)
      : keys_(exec, count), values_(exec, Data::has_values ? count : 0), count_(count) {}

  [[nodiscard]] Data records() const { return {as_vector(keys_.data(), count_), as_vector(values_.data(), count_)}; }

private:
  Workspace<typename Data::Key, Exec> keys_;
  Workspace<typename Data::Value, Exec> values_;
  Index count_;
};

} // namespace cobble::detail
