#pragma once

#include <cobble/view/checks.hpp>
#include <cobble/view/convert.hpp>

#include <algorithm>
#include <initializer_list>
#include <ranges>

namespace cobble {

/// N values that travel with a kernel's arguments. GPUs keep those in a constant or scalar cache, which serves a lane
/// group in one step if all its lanes read the same element. Each launch has its own copy.
template <class T, int N> class Constant {
  static_assert(N > 0 && sizeof(T) * N <= 3072,
                "cobble::Constant: the values must take at most 3 KB, and be at least one");

public:
  using value_type = T; ///< That of an element.

  Constant() = default;

  /// From a list of the N values.
  Constant(std::initializer_list<T> values) { assign(values); }

  /// From a vector, array or span of N values.
  template <std::ranges::sized_range Values>
    requires(!View<Values>)
  explicit Constant(const Values& values) {
    assign(values);
  }

  /// From a host view of N elements and rank 1 to 3, in row-major order.
  template <View V> explicit Constant(const V& view) {
    static_assert(detail::rank_of<V> >= 1 && detail::rank_of<V> <= 3,
                  "cobble::Constant: the view must have rank 1 to 3");
    detail::check_input<Kokkos::DefaultHostExecutionSpace>("Constant", view);
    const auto from = detail::as_input(view);
    if (from.size() != N) detail::fail("Constant", detail::named(view), " must have ", N, " elements");
    for (Index i = 0; i < N; ++i) {
      Index offset = 0;
      Index rest = i;
      for (int axis = detail::rank_of<V> - 1; axis >= 0; rest /= from.extent[axis--])
        offset += rest % from.extent[axis] * from.stride[axis];
      values_[i] = detail::convert<T>(from.data[offset]);
    }
  }

  /// How many values it has.
  [[nodiscard]] KOKKOS_FUNCTION static constexpr int size() { return N; }

  /// Element `i`.
  template <std::integral I> KOKKOS_FORCEINLINE_FUNCTION const T& operator[](I i) const { return values_[i]; }

private:
  template <class Values> void assign(const Values& values) {
    if (std::ranges::ssize(values) != N)
      detail::fail("Constant", "it holds ", N, " values, but ", std::ranges::size(values), " were given");
    std::transform(std::begin(values), std::end(values), values_,
                   [](const auto& value) { return detail::convert<T>(value); });
  }

  T values_[N] = {};
};

/// The policy for a Kokkos kernel that captures a Constant. Without it, Kokkos 4.7 copies a functor of 512 bytes or
/// more to one buffer that all launches share, and so holds the host until the last such kernel has ended.
template <class Policy>
  requires Kokkos::is_execution_policy<Policy>::value
auto with_constants(const Policy& policy) {
  return Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

} // namespace cobble
