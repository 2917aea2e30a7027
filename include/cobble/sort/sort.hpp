#pragma once

// Stable sorts. Numbers go by `<`, with NaN last and -0 equal to 0. Each call also takes a `less(a, b)` of your own.

#include <cobble/sort/options.hpp>
#include <cobble/sort/positions.hpp>
#include <cobble/sort/segments.hpp>

namespace cobble {

namespace detail {

template <class Less>
concept Comparison = !View<Less> && !std::same_as<Less, SortOptions> && !std::same_as<Less, SegmentedSortOptions>;

template <View Keys> NaturalOrder<Element<Keys>> order_of(bool descending) {
  static_assert(
      requires(const Element<Keys>& key) { key < key; }, "cobble: these keys have no operator <; give a less(a, b)");
  return {descending};
}

template <View Keys, class Less> GivenOrder<Less> order_of(const Less& less, bool descending) {
  static_assert(std::is_class_v<Less> &&
                    std::is_invocable_r_v<bool, const Less&, const Element<Keys>&, const Element<Keys>&>,
                "cobble: the comparison must be a functor or KOKKOS_LAMBDA that takes two keys and returns a bool");
  return {less, descending};
}

template <class Exec, View Keys> Vector<Element<Keys>> checked_keys(const Call& call, const Keys& keys) {
  static_assert(rank_of<Keys> == 1, "cobble: the keys of a sort must have rank 1");
  check_output<Exec>(call.name, keys);
  return as_output(keys);
}

template <class Exec, View Keys, class Order>
void sort_view(const Call& call, const Exec& exec, const Keys& keys, const Order& order) {
  sort_records(call, exec, Records<Element<Keys>>{checked_keys<Exec>(call, keys)}, order);
}

template <class Exec, View Keys, View Values, class Order>
void sort_pairs(const Call& call, const Exec& exec, const Keys& keys, const Values& values, const Order& order) {
  static_assert(rank_of<Values> == 1, "cobble::sort_by_key: the values must have rank 1");
  static_assert(std::is_trivially_copyable_v<Element<Values>> || Number<Element<Values>>,
                "cobble::sort_by_key: the values must be trivially copyable");
  const auto checked = checked_keys<Exec>(call, keys);
  check_output<Exec>(call.name, values);
  check_extents(call.name, values, checked, keys);
  check_apart(call.name, keys, values);
  with_values(exec, checked, as_opaque(as_output(values)),
              [&](const auto& records) { sort_records(call, exec, records, order); });
}

template <class Key> struct KeyAt {
  KOKKOS_FORCEINLINE_FUNCTION const Key& operator()(Index i) const { return keys[i]; }

  Vector<const Key> keys;
};

template <class Exec, View Keys, View Positions, class Order>
void find_order(const Call& call, const Exec& exec, const Keys& keys, const Positions& positions, const Order& order) {
  static_assert(rank_of<Keys> == 1, "cobble::argsort: the keys must have rank 1");
  using Key = Element<Keys>;
  const Index size = as_input(keys).size();
  check_holds(call.name, positions, size - 1);
  check_input<Exec>(call.name, keys);
  check_extents(call.name, positions, as_input(keys), keys);
  check_output<Exec>(call.name, positions, keys);
  sort_positions<Key>(call, exec, KeyAt<Key>{as_input(keys)}, as_output(positions), order);
}

template <class Exec, View Keys, View OffsetView, class Order>
void sort_each_segment(const Exec& exec, const Keys& keys, const OffsetView& offsets, const Order& order,
                       const SegmentedSortOptions& options) {
  static_assert(rank_of<OffsetView> == 1 && Integer<Element<OffsetView>>,
                "cobble::segmented_sort: the offsets must be integers, of rank 1");
  const Call call("segmented_sort", options);
  const Records<Element<Keys>> data{checked_keys<Exec>(call, keys)};
  check_input<Exec>(call.name, offsets);
  check_disjoint(call.name, keys, offsets);
  if (options.check && offsets.size() > 0) check_offsets(call, exec, keys, offsets);
  if (data.size() < 2 || offsets.size() < 2) return call.publish_no_kernel("there is nothing to sort");
  sort_segments(call, exec, data, order, SegmentBounds<Element<OffsetView>>{as_input(offsets), data.size()});
}

} // namespace detail

/// Sorts `keys` in place. It does not wait.
template <ExecutionSpace Exec, View Keys>
void sort(const Exec& exec, const Keys& keys, const SortOptions& options = {}) {
  detail::sort_view({"sort", options}, exec, keys, detail::order_of<Keys>(options.descending));
}

/// The same in the order of `less(a, b)`.
template <ExecutionSpace Exec, View Keys, detail::Comparison Less>
void sort(const Exec& exec, const Keys& keys, const Less& less, const SortOptions& options = {}) {
  detail::sort_view({"sort", options}, exec, keys, detail::order_of<Keys>(less, options.descending));
}

/// Sorts `keys`, and moves each of `values` with its key. It does not wait.
template <ExecutionSpace Exec, View Keys, View Values>
void sort_by_key(const Exec& exec, const Keys& keys, const Values& values, const SortOptions& options = {}) {
  detail::sort_pairs({"sort_by_key", options}, exec, keys, values, detail::order_of<Keys>(options.descending));
}

/// The same in the order of `less(a, b)`.
template <ExecutionSpace Exec, View Keys, View Values, detail::Comparison Less>
void sort_by_key(const Exec& exec, const Keys& keys, const Values& values, const Less& less,
                 const SortOptions& options = {}) {
  detail::sort_pairs({"sort_by_key", options}, exec, keys, values, detail::order_of<Keys>(less, options.descending));
}

/// Sets `order(i)` to the position of the key that a sort would put at i. It does not wait.
template <ExecutionSpace Exec, View Keys, View Order>
void argsort(const Exec& exec, const Keys& keys, const Order& order, const SortOptions& options = {}) {
  detail::find_order({"argsort", options}, exec, keys, order, detail::order_of<Keys>(options.descending));
}

/// The same in the order of `less(a, b)`.
template <ExecutionSpace Exec, View Keys, View Order, detail::Comparison Less>
void argsort(const Exec& exec, const Keys& keys, const Order& order, const Less& less,
             const SortOptions& options = {}) {
  detail::find_order({"argsort", options}, exec, keys, order, detail::order_of<Keys>(less, options.descending));
}

/// Sorts `keys` from each of the offsets up to the next. It waits only to check the offsets.
template <ExecutionSpace Exec, View Keys, View OffsetView>
void segmented_sort(const Exec& exec, const Keys& keys, const OffsetView& offsets,
                    const SegmentedSortOptions& options = {}) {
  detail::sort_each_segment(exec, keys, offsets, detail::order_of<Keys>(options.descending), options);
}

/// The same in the order of `less(a, b)`.
template <ExecutionSpace Exec, View Keys, View OffsetView, detail::Comparison Less>
void segmented_sort(const Exec& exec, const Keys& keys, const OffsetView& offsets, const Less& less,
                    const SegmentedSortOptions& options = {}) {
  detail::sort_each_segment(exec, keys, offsets, detail::order_of<Keys>(less, options.descending), options);
}

} // namespace cobble
