#pragma once

#include <cobble/view/compat.hpp>

#include <concepts>
#include <type_traits>

namespace cobble {

template <class T>
concept ExecutionSpace = Kokkos::is_execution_space<T>::value;

template <class T>
concept View = Kokkos::is_view<T>::value;

namespace detail {

template <View V> using Element = typename V::non_const_value_type;

template <View V> inline constexpr int rank_of = view_rank<V>();

template <class T> inline constexpr bool is_complex = false;
template <class T> inline constexpr bool is_complex<Kokkos::complex<T>> = true;

/// In host-only builds Kokkos's half types are float itself, and so not halves.
template <class T>
concept HalfPrecision = !std::same_as<T, float> && (std::same_as<T, Half> || std::same_as<T, BrainHalf>);

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

template <class T>
concept Real = std::is_arithmetic_v<T> || HalfPrecision<T>;

template <class T>
concept Number = Real<T> || is_complex<T>;

} // namespace detail
} // namespace cobble
