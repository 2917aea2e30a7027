#pragma once

#include <cobble/view/compat.hpp>

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

namespace cobble {

/// A Kokkos execution space, such as `Kokkos::Cuda`.
template <class T>
concept ExecutionSpace = Kokkos::is_execution_space<T>::value;

namespace detail {

template <class T>
concept KokkosView = Kokkos::is_view<T>::value;

/// Kokkos's or the standard library's, whose elements lie behind a pointer, by strides.
template <class T>
concept Mdspan = !KokkosView<T> && T::is_always_strided() &&
                 std::is_constructible_v<typename T::element_type*, typename T::data_handle_type> &&
                 std::same_as<typename T::reference, typename T::element_type&>;

/// What Cobble needs of a view beside its extents and strides.
template <class V> struct ViewTraits {
  using Stored = typename V::value_type;
  using Space = typename V::memory_space;
  using Layout = typename V::array_layout;
  static constexpr int rank = view_rank<V>();

  KOKKOS_FORCEINLINE_FUNCTION static Stored* data(const V& view) { return view.data(); }
  static std::string label(const V& view) { return view.label(); }
};

/// An mdspan does not say where its memory is, so every execution space is taken to reach it.
template <Mdspan V> struct ViewTraits<V> {
  using Stored = typename V::element_type;
  using Space = Kokkos::AnonymousSpace;
  using Layout = Kokkos::LayoutStride;
  static constexpr int rank = V::rank();

  KOKKOS_FORCEINLINE_FUNCTION static Stored* data(const V& view) {
    return first(view, std::make_index_sequence<rank>());
  }
  static std::string label(const V& /*view*/) { return {}; }

private:
  template <std::size_t... Axis>
  KOKKOS_FORCEINLINE_FUNCTION static Stored* first(const V& view, std::index_sequence<Axis...> /*axes*/) {
    return static_cast<Stored*>(view.data_handle()) + (view.empty() ? 0 : view.mapping()(0 * Axis...));
  }
};

} // namespace detail

/// A `Kokkos::View`, or an `mdspan` with strides.
template <class T>
concept View = detail::KokkosView<T> || detail::Mdspan<T>;

namespace detail {

/// An element, with the view's const or without it.
template <View V> using Stored = typename ViewTraits<V>::Stored;
template <View V> using Element = std::remove_const_t<Stored<V>>;

template <View V> using SpaceOf = typename ViewTraits<V>::Space;
template <View V> using LayoutOf = typename ViewTraits<V>::Layout;
template <View V> inline constexpr int rank_of = ViewTraits<V>::rank;

template <View V> KOKKOS_FORCEINLINE_FUNCTION Stored<V>* data_of(const V& view) { return ViewTraits<V>::data(view); }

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
