#pragma once

#include <cobble/backend/texture.hpp>
#include <cobble/view/convert.hpp>
#include <cobble/view/field.hpp>

#include <cmath>
#include <limits>

namespace cobble {

/// How a texture is read between its cells.
enum class Filter {
  nearest,     ///< The nearest cell; halfway between two, the upper one.
  linear,      ///< Interpolated exactly.
  linear_fast, ///< By the texture units where there are any, whose weights have 8 bits.
};

template <ExecutionSpace Exec, std::floating_point T, int Rank> class Texture;

/// Reads a Texture in a kernel. It is valid while that texture, or a copy of it, lives.
template <ExecutionSpace Exec, std::floating_point T, int Rank> class Sampler {
public:
  /// Coordinates are array indices. Any value is safe, and NaN gives NaN.
  template <class... Coordinates>
    requires(std::is_arithmetic_v<Coordinates> && ...)
  KOKKOS_FORCEINLINE_FUNCTION T operator()(Coordinates... coordinates) const {
    static_assert(sizeof...(Coordinates) == Rank, "cobble::Sampler: give one coordinate for each axis of the image");
    // Some GPUs have no doubles. Wherever `inside` holds, a float holds an integer exactly.
    using Real = std::conditional_t<std::same_as<std::common_type_t<float, Coordinates...>, float>, float, double>;
    const Real given[] = {static_cast<Real>(coordinates)...};
    Real at[3] = {};
    bool inside = true;
    COBBLE_UNROLL
    for (int i = first_axis; i < 3; ++i) {
      at[i] = along(i, given);
      inside = inside && at[i] >= 0 && at[i] < static_cast<Real>(last_inside_[i]);
    }
    return inside ? within(at) : anywhere(coordinates...);
  }

private:
  friend class Texture<Exec, T, Rank>;
  using Hardware = detail::HardwareTexture<Exec>;
  static constexpr int first_axis = 3 - Rank;
  static constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
  static constexpr T tiny = std::numeric_limits<T>::min();

  /// The first cell that a coordinate needs, and the weights of that and the next. Each weight is rounded on its own,
  /// so that one is 0 only at the other cell's index.
  template <class I> struct Place {
    I first = 0;
    T own = 1;
    T next = 0;
  };

  /// Of one value for each of the image's axes, that for z, y or x.
  template <class Value>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value along(int i, const Value (&given)[Rank]) const {
    return reversed_ ? given[2 - i] : given[i - first_axis];
  }

  /// Where every cell that is read exists, and its index has 32 bits.
  template <class Real> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T within(const Real (&at)[3]) const {
    if constexpr (Hardware::exists) {
      if (cells_.data == nullptr && filter_ == Filter::linear_fast) return from_hardware(true, at[0], at[1], at[2]);
    }
    Place<int> places[3];
    COBBLE_UNROLL
    for (int i = first_axis; i < 3; ++i) places[i] = place_of<int>(at[i]);
    return blended(places, [&](int z, int y, int x) {
      return cell(places[0].first + z, places[1].first + y, places[2].first + x);
    });
  }

  template <class... Coordinates> [[nodiscard]] KOKKOS_FUNCTION T anywhere(Coordinates... coordinates) const {
    if ((detail::is_nan(coordinates) || ...)) return not_a_number;
    const Place<Index> given[] = {any_place_of(coordinates)...};
    Place<Index> places[3];
    Index source[3][2] = {};
    COBBLE_UNROLL
    for (int i = first_axis; i < 3; ++i) {
      places[i] = along(i, given);
      source[i][0] = detail::source_index(places[i].first, cells_.extent[i], sides_[i]);
      source[i][1] = detail::source_index(places[i].first + 1, cells_.extent[i], sides_[i]);
    }
    return blended(places, [&](int z, int y, int x) {
      return (source[0][z] | source[1][y] | source[2][x]) < 0 ? fill_ : cell(source[0][z], source[1][y], source[2][x]);
    });
  }

  template <class C> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place<Index> any_place_of(C coordinate) const {
    constexpr Index far = Index{1} << 61;
    if constexpr (std::integral<C>) {
      return {detail::clamped(detail::convert<Index>(coordinate), -far, far)};
    } else {
      return place_of<Index>(detail::clamped(coordinate, -static_cast<C>(far), static_cast<C>(far)));
    }
  }

  template <class I, class Real> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place<I> place_of(Real coordinate) const {
    using Wider = std::common_type_t<Real, T>;
    const Real whole = std::floor(coordinate);
    const auto weight = [](Wider distance) {
      if constexpr (sizeof(Wider) > sizeof(T)) distance = distance > 0 ? detail::larger(distance, Wider{tiny}) : 0;
      return static_cast<T>(distance);
    };
    const Wider part = Wider{coordinate} - Wider{whole};
    return {static_cast<I>(whole) + (filter_ == Filter::nearest && 2 * part >= 1 ? 1 : 0),
            weight(Wider{whole + 1} - Wider{coordinate}), weight(part)};
  }

  template <class I, class Read>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T blended(const Place<I> (&places)[3], Read read) const {
    if (filter_ == Filter::nearest) return read(0, 0, 0);
    T corners[1 << Rank];
    COBBLE_UNROLL
    for (int i = 0; i < 1 << Rank; ++i) corners[i] = read(i >> 2, i >> 1 & 1, i & 1);
    COBBLE_UNROLL
    for (int axis = 2; axis >= first_axis; --axis) {
      COBBLE_UNROLL
      for (int i = 0; i < 1 << (axis - first_axis); ++i)
        corners[i] = interpolated(places[axis], corners[2 * i], corners[2 * i + 1]);
    }
    return corners[0];
  }

  /// Never outside `a` to `b`, whatever the rounding. At a cell's own index, a NaN beside it does not matter.
  template <class I> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static T interpolated(const Place<I>& place, T a, T b) {
    const T sum = place.own * a + place.next * b;
    return place.next == 0 ? a : detail::clamped(sum, detail::smaller(a, b), detail::larger(a, b));
  }

  template <class I> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T cell(I z, I y, I x) const {
    if constexpr (Hardware::exists) {
      if (cells_.data == nullptr) return from_hardware(false, z, y, x);
    }
    return cells_.data[z * cells_.stride[0] + y * cells_.stride[1] + x];
  }

  template <class C> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T from_hardware(bool blend, C z, C y, C x) const {
    return handle_.template read<Rank>(blend, static_cast<float>(z), static_cast<float>(y), static_cast<float>(x));
  }

  detail::Field<const T> cells_; ///< Dense, and with no data if the hardware holds them.
  typename Hardware::Handle handle_;
  float last_inside_[3] = {}; ///< The last index, as far as a float holds it exactly.
  Sides sides_[3];
  T fill_ = 0;
  Filter filter_ = Filter::nearest;
  bool reversed_ = false; ///< Whether x is the image's first axis, and not its last.
};

} // namespace cobble
