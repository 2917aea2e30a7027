#pragma once

// A tuple for device code, where the standard one is missing, and loops over its items.

#include <Kokkos_Macros.hpp>

#include <type_traits>
#include <utility>

// Lets a function for both spaces call a lambda of the host's.
#ifdef __NVCC__
#define COBBLE_CALLS_ANY_SPACE _Pragma("nv_exec_check_disable")
#else
#define COBBLE_CALLS_ANY_SPACE
#endif

namespace cobble::detail {

template <int K, class T> struct Item {
  T value;
};

template <class Numbers, class... Ts> struct Items;
template <int... K, class... Ts> struct Items<std::integer_sequence<int, K...>, Ts...> : Item<K, Ts>... {
  static constexpr int size = sizeof...(Ts);
};

/// An aggregate, with braces around each item: `Tuple<int, float>{{1}, {2.0F}}`.
template <class... Ts> using Tuple = Items<std::make_integer_sequence<int, sizeof...(Ts)>, Ts...>;

template <int K, class T> KOKKOS_FORCEINLINE_FUNCTION constexpr T& item(Item<K, T>& tuple) { return tuple.value; }
template <int K, class T> KOKKOS_FORCEINLINE_FUNCTION constexpr const T& item(const Item<K, T>& tuple) {
  return tuple.value;
}

template <int K, class List> using ItemOf = std::remove_cvref_t<decltype(item<K>(std::declval<List&>()))>;

template <class List, template <class> class Wrap> struct EachOfList;
template <class Numbers, class... Ts, template <class> class Wrap> struct EachOfList<Items<Numbers, Ts...>, Wrap> {
  using type = Items<Numbers, Wrap<Ts>...>;
};

/// The tuple of `Wrap<T>` for each type of another.
template <class List, template <class> class Wrap> using EachOf = typename EachOfList<List, Wrap>::type;

COBBLE_CALLS_ANY_SPACE
template <class Make, int... K>
KOKKOS_FORCEINLINE_FUNCTION auto tuple_from(Make& make, std::integer_sequence<int, K...> /*numbers*/) {
  return Tuple<decltype(make.template operator()<K>())...> { {make.template operator()<K>()}... };
}

/// The tuple of `make<K>()` for each K below Count, which are called in order.
template <int Count, class Make> KOKKOS_FORCEINLINE_FUNCTION auto tuple_from(Make make) {
  return tuple_from(make, std::make_integer_sequence<int, Count>());
}

COBBLE_CALLS_ANY_SPACE
template <class Visit, int... K>
KOKKOS_FORCEINLINE_FUNCTION void for_each_constant(Visit& visit, std::integer_sequence<int, K...> /*numbers*/) {
  (visit.template operator()<K>(), ...);
}

/// Calls `visit<K>()` for each K below Count.
template <int Count, class Visit> KOKKOS_FORCEINLINE_FUNCTION void for_each_constant(Visit visit) {
  for_each_constant(visit, std::make_integer_sequence<int, Count>());
}

} // namespace cobble::detail
