#pragma once

#include <cobble/sort/few_keys.hpp>
#include <cobble/sort/host_radix.hpp>
#include <cobble/sort/onesweep.hpp>
#include <cobble/team/flat_loop.hpp>

namespace cobble::detail {

template <class Exec, class Data>
void radix_sort(const Call& call, const Exec& exec, const Data& data, NaturalOrder<typename Data::Key> order,
                const Rounds& rounds = {}) {
  if constexpr (CpuSpace<Exec>) {
    if (call.path != Path::portable) return HostRadixSort<Exec, Data>(exec, data, order).sort(call, rounds);
  }
  onesweep(call, exec, data, RadixOrder<typename Data::Key>(order), rounds);
}

/// Merges the records, or calls `by_digits(order)` where a radix sort is the faster.
template <class Exec, class Data, class Order, class ByDigits>
void choose_sort(const Call& call, const Exec& exec, const Data& data, const Order& order, const Prepare& prepare,
                 [[maybe_unused]] ByDigits by_digits) {
  using Key = typename Data::Key;
  if constexpr (RadixKey<Key> && std::same_as<Order, NaturalOrder<Key>>) {
    if constexpr (!CpuSpace<Exec>) {
      if (data.size() <= most_few_keys<Data>(exec))
        return merge_sort<FewKeysParams<Exec, Data>, SortTilesByDigits>(call, exec, data, order, prepare,
                                                                        "the keys are few");
    }
    by_digits(order);
  } else {
    merge_sort<MergeParams<Exec, Data, Order>>(call, exec, data, order, prepare, "the keys are compared");
  }
}

template <class Exec, class Data, class Order>
void sort_records(const Call& call, const Exec& exec, const Data& data, const Order& order) {
  if (data.size() < 2) return call.publish_no_kernel("there is nothing to sort");
  choose_sort(call, exec, data, order, [] {}, [&](const auto& natural) { radix_sort(call, exec, data, natural); });
}

template <class Value> struct CopyAndNumber {
  KOKKOS_FUNCTION void operator()(Index i) const {
    copy[i] = values[i];
    positions[i] = i;
  }

  Vector<Value> values;
  Value* copy;
  Index* positions;
};

template <class Value> struct GatherValues {
  KOKKOS_FUNCTION void operator()(Index i) const { values[i] = copy[positions[i]]; }

  Vector<Value> values;
  const Value* copy;
  const Index* positions;
};

/// Calls `sort(records)` for keys and values. Large values are moved once, after their positions have been sorted.
template <class Exec, class Key, class Value, class Sort>
void with_values(const Exec& exec, const Vector<Key>& keys, const Vector<Value>& values, Sort sort) {
  if constexpr (sizeof(Value) <= 16) {
    sort(Records<Key, Value>{keys, values});
  } else {
    const Index size = keys.size();
    const Workspace<Value, Exec> copy(exec, size);
    const Workspace<Index, Exec> positions(exec, size);
    for_each_item(exec, "cobble::sort::number", size, CopyAndNumber<Value>{values, copy.data(), positions.data()});
    sort(Records<Key, OpaqueOf<Index>>{keys, as_opaque(as_vector(positions.data(), size))});
    for_each_item(exec, "cobble::sort::gather", size, GatherValues<Value>{values, copy.data(), positions.data()});
  }
}

} // namespace cobble::detail
