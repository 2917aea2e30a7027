#pragma once

// A thread's copies of single elements to scratch, all in flight at once.

#include <cobble/backend/async_copy.hpp>
#include <cobble/backend/pack.hpp>

namespace cobble::detail {

/// Calls `f(i)` for each i below `count`, which is at most Most. On a GPU each i is a constant.
template <int Most, class F> KOKKOS_FORCEINLINE_FUNCTION void for_first(int count, F f) {
  if constexpr (COBBLE_IS_DEVICE_CODE) {
    COBBLE_UNROLL
    for (int i = 0; i < Most; ++i)
      if (i < count) f(i);
  } else {
    for (int i = 0; i < smaller(count, Most); ++i) f(i);
  }
}

/// The same with no test for each i if there are Most, and in a loop otherwise. So `f` cannot index registers.
template <int Most, class F> KOKKOS_FORCEINLINE_FUNCTION void for_all_or_first(int count, F f) {
  if (COBBLE_IS_DEVICE_CODE && count >= Most) return for_first<Most>(Most, f);
  COBBLE_KEEP_ROLLED
  for (int i = 0; i < smaller(count, Most); ++i) f(i);
}

/// Starts `to(i) = from(i)` for each i below `count`, which is at most Most. Both give references.
template <class Exec, int Most, class From, class To>
KOKKOS_FORCEINLINE_FUNCTION void start_elements(int count, From from, To to) {
  using T = std::remove_cvref_t<decltype(from(0))>;
  if constexpr (CopiesAsynchronously<Exec, T>) {
    for_first<Most>(count, [&](int i) { AsyncCopy<Exec>::start(&to(i), &from(i)); });
  } else if constexpr (CpuSpace<Exec>) {
    for (int i = 0; i < smaller(count, Most); ++i) to(i) = from(i);
  } else {
    Pack<T, Most> loaded;
    for_first<Most>(count, [&](int i) { loaded[i] = from(i); });
    for_first<Most>(count, [&](int i) { to(i) = loaded[i]; });
  }
}

/// The same for any number, a batch at a time.
template <class Exec, int Batch, class From, class To>
KOKKOS_FORCEINLINE_FUNCTION void start_batches(int count, From from, To to) {
  COBBLE_KEEP_ROLLED
  for (int done = 0; done < count; done += Batch)
    start_elements<Exec, Batch>(
        count - done, [&](int i) -> decltype(auto) { return from(done + i); },
        [&](int i) -> decltype(auto) { return to(done + i); });
}

/// The copies that this thread has started since the last call become a group.
template <class Exec> KOKKOS_FORCEINLINE_FUNCTION void end_group_of_elements() {
  if constexpr (AsyncCopy<Exec>::exists) AsyncCopy<Exec>::commit();
}

/// Ends a group, and waits for all of this thread's but the last Pending. Others see them after a barrier.
template <class Exec, int Pending = 0> KOKKOS_FORCEINLINE_FUNCTION void await_elements() {
  end_group_of_elements<Exec>();
  if constexpr (AsyncCopy<Exec>::exists) AsyncCopy<Exec>::template wait<Pending>();
}

/// Thread `place` of `threads` neighbours moves its share of `count` elements, with a batch of loads in flight.
template <int Batch, class Get, class Put>
KOKKOS_FORCEINLINE_FUNCTION void copy_striped(int count, int place, int threads, Get get, Put put) {
  COBBLE_KEEP_ROLLED
  for (int first = place; first < count; first += Batch * threads) {
    Pack<decltype(get(0)), Batch> own;
    COBBLE_UNROLL
    for (int i = 0; i < Batch; ++i)
      if (first + i * threads < count) own[i] = get(first + i * threads);
    COBBLE_UNROLL
    for (int i = 0; i < Batch; ++i)
      if (first + i * threads < count) put(first + i * threads, own[i]);
  }
}

} // namespace cobble::detail
