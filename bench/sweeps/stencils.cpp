// Forty stencils, drawn from a seed: twenty functors, each with two boundaries and sizes.

#include "support/stencils.hpp"

namespace bench {
namespace {

/// A number below `count` for each property of each functor.
constexpr int drawn(int number, int property, int count) {
  constexpr std::uint64_t seed = 16180339;
  std::uint64_t bits = (seed + static_cast<std::uint64_t>(16 * number + property)) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
  return static_cast<int>((bits >> 32) % static_cast<std::uint64_t>(count));
}

/// Each field is smoothed, and takes a little of their sum.
template <class T, int Rank, int Radius, bool Box> struct Coupled {
  template <class... Windows> KOKKOS_FUNCTION auto operator()(const Windows&... fields) const {
    Kokkos::Array<T, sizeof...(Windows)> next{Smooth<T, Rank, Radius, Box>{}(fields)...};
    if constexpr (sizeof...(Windows) == 1) {
      return next[0];
    } else {
      T sum = 0;
      for (std::size_t k = 0; k < sizeof...(Windows); ++k) sum += next[k];
      for (std::size_t k = 0; k < sizeof...(Windows); ++k) next[k] += T(0.1) * sum;
      return next;
    }
  }
};

template <int Number, int Variant> void add_drawn() {
  constexpr int rank = 1 + drawn(Number, 0, 3);
  constexpr int radius = 1 + drawn(Number, 1, 4);
  constexpr bool box = rank > 1 && drawn(Number, 2, 2) == 1;
  constexpr int fields = 1 + drawn(Number, 3, 4);
  using T = std::conditional_t<drawn(Number, 4, 2) == 1, float, double>;
  constexpr Boundary modes[] = {Boundary::fixed,  Boundary::wrap,    Boundary::nearest,
                                Boundary::mirror, Boundary::reflect, Boundary::constant};
  constexpr const char* names[] = {"fixed", "wrap", "nearest", "mirror", "reflect", "constant"};
  constexpr int mode = drawn(Number, 5 + Variant, 6);

  // From 64^3 cells, evenly in their logarithm, to as many as take a few milliseconds.
  const double reads = fields * (box ? std::pow(2 * radius + 1, rank) : 2 * rank * radius + 1);
  const double most_cells = std::clamp((on_gpu ? 0x1p33 : 0x1p27) / reads, 0x1p18, on_gpu ? 0x1p26 : 0x1p23);
  const double cells = 0x1p18 * std::pow(most_cells / 0x1p18, drawn(Number, 7 + Variant, 1001) / 1000.0);
  std::array<int, rank> extents = cube<rank>(static_cast<int>(std::lround(std::pow(cells, 1.0 / rank))));
  if (drawn(Number, 9 + Variant, 2) == 1)
    extents.back() = static_cast<int>(cobble::detail::round_up(extents.back(), 32));

  std::string label = cobble::detail::join(box ? "box" : "star", " of radius ", radius, ", ", fields,
                                           fields == 1 ? " field of " : " fields of ");
  for (std::size_t axis = 0; axis < rank; ++axis) label += cobble::detail::join(axis == 0 ? "" : " x ", extents[axis]);
  add_stencil<StencilKind<T, rank, radius, fields, 0, fields>, modes[mode], Coupled<T, rank, radius, box>>(
      "stencil sweep", cobble::detail::join(label, sizeof(T) == 4 ? " floats, " : " doubles, ", names[mode]), extents);
}

template <int... Number> void add_drawn(std::integer_sequence<int, Number...> /*numbers*/) {
  ((add_drawn<Number, 0>(), add_drawn<Number, 1>()), ...);
}

} // namespace

void add_stencil_sweep_rows() { add_drawn(std::make_integer_sequence<int, 20>()); }

} // namespace bench
