#include "support/boundary.hpp"

#include <cobble/stencil.hpp>

using namespace test;

namespace {

/// Has no symmetry, reads corners and the farthest cells, and a field by its index. Unsigned sums are exact. It
/// counts the calls whose index is not that of a cell which is updated.
template <class Field, int Rank, int Radius> struct Scramble {
  using T = typename Field::value_type;

  template <class Window> KOKKOS_FUNCTION T operator()(const Window& u) const {
    for (int axis = 0; axis < Rank && strays != nullptr; ++axis)
      if (u.index(axis) < first[axis] || u.index(axis) >= end[axis]) Kokkos::atomic_add(strays, 1);
    return static_cast<T>(mixed(u));
  }

  template <class Window> [[nodiscard]] KOKKOS_FUNCTION auto mixed(const Window& u) const {
    constexpr int r = Radius;
    if constexpr (Rank == 1) {
      return 3 * u(-r) + 5 * u(0) + 7 * u(1) + 9 * u(r) + field(u.index(0));
    } else if constexpr (Rank == 2) {
      return 3 * u(-r, 0) + 5 * u(0, 0) + 7 * u(1, -r) + 9 * u(r, r) + 11 * u(-1, 1) + field(u.index(0), u.index(1));
    } else {
      return 3 * u(-r, 0, 0) + 5 * u(0, 0, 0) + 7 * u(1, -r, r) + 9 * u(r, r, -r) + 11 * u(0, 1, 0) +
             13 * u(-1, -1, -1) + field(u.index(0), u.index(1), u.index(2));
    }
  }
  Field field;
  int* strays = nullptr;
  Index first[Rank] = {};
  Index end[Rank] = {};
};

template <class T, std::size_t Rank> struct Grid {
  T& operator[](const Extents<Rank>& at) { return cells[static_cast<std::size_t>(shape.offset_of(at))]; }
  const T& operator[](const Extents<Rank>& at) const { return cells[static_cast<std::size_t>(shape.offset_of(at))]; }
  template <class... I> KOKKOS_FUNCTION T operator()(I... at) const {
    COBBLE_ON_HOST((return (*this)[{at...}];)) return {};
  }

  using value_type = T;
  Shape<Rank> shape;
  T* cells;
};

/// One step at a time, on a domain that really shrinks where it is `valid`.
template <class T, std::size_t Rank, int Radius> struct Stepper {
  struct Window {
    template <class... I> KOKKOS_FUNCTION T operator()(I... offsets) const {
      COBBLE_ON_HOST((return stepper->neighbour(at, {offsets...});)) return {};
    }
    [[nodiscard]] KOKKOS_FUNCTION Index index(int axis) const { return indices[axis]; }
    const Stepper* stepper;
    Extents<Rank> at;
    Index indices[Rank];
  };

  [[nodiscard]] T neighbour(Extents<Rank> at, const Extents<Rank>& offsets) const {
    for (std::size_t axis = 0; axis < Rank; ++axis)
      at[axis] = walked(at[axis] + offsets[axis], shape.extents[axis], modes[axis]);
    if (std::count(at.begin(), at.end(), -1) > 0) return 3;
    return cells[static_cast<std::size_t>(shape.offset_of(at))];
  }

  template <class F> void step(const F& f) {
    Extents<Rank> extents = shape.extents;
    Extents<Rank> lost{};
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      lost[axis] = modes[axis].low == Boundary::valid ? Radius : 0;
      extents[axis] =
          std::max<Index>(extents[axis] - lost[axis] - (modes[axis].high == Boundary::valid ? Radius : 0), 0);
    }
    const auto next_shape = Shape<Rank>::right(extents);
    std::vector<T> next(static_cast<std::size_t>(next_shape.span()));
    next_shape.for_each([&](const Extents<Rank>& to) {
      Window u{this, to, {}};
      bool kept = false;
      for (std::size_t axis = 0; axis < Rank; ++axis) {
        u.indices[axis] = dropped[axis] + (u.at[axis] += lost[axis]);
        kept = kept || (modes[axis].low == Boundary::fixed && u.indices[axis] < Radius) ||
               (modes[axis].high == Boundary::fixed && u.at[axis] + Radius >= shape.extents[axis]);
      }
      next[static_cast<std::size_t>(next_shape.offset_of(to))] = kept ? neighbour(u.at, {}) : f(u);
    });
    for (std::size_t axis = 0; axis < Rank; ++axis) dropped[axis] += lost[axis];
    shape = next_shape;
    cells = std::move(next);
  }

  Shape<Rank> shape;
  std::vector<T> cells;
  Modes<Rank> modes;
  Extents<Rank> dropped{};
};

template <class Exec, class T, int Radius, std::size_t Rank>
std::vector<std::string> check_steps(Random& random, const Shape<Rank>& layout, bool dense, const Modes<Rank>& modes,
                                     Index steps) {
  const auto any = [&] { return static_cast<T>(random.bits()); };
  const Array<Exec, T, Rank> in(layout, any);
  Array<Exec, T, Rank> field(Shape<Rank>::right(layout.extents), any);
  Stepper<T, Rank, Radius> plain{field.shape, std::vector<T>(static_cast<std::size_t>(field.shape.span())), modes};
  layout.for_each(
      [&](const Extents<Rank>& at) { plain.cells[static_cast<std::size_t>(plain.shape.offset_of(at))] = in[at]; });
  const Grid<T, Rank> on_host{field.shape, &field[{}] - field.shape.start};
  for (Index step = 0; step < steps; ++step) plain.step(Scramble<Grid<T, Rank>, Rank, Radius>{on_host});

  const auto shape = dense ? Shape<Rank>::right(plain.shape.extents) : Shape<Rank>::random(random, plain.shape.extents);
  const auto strays = array_of<Exec, int>({0});
  Scramble<decltype(field.view()), Rank, Radius> scramble{field.view(), strays.view().data()};
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    scramble.first[axis] = modes[axis].low == Boundary::fixed ? Radius : 0;
    scramble.end[axis] = layout.extents[axis] - (modes[axis].high == Boundary::fixed ? Radius : 0);
  }
  std::vector<std::string> kernels;
  for (const Path path : paths) {
    cobble::Report report;
    Array<Exec, T, Rank> out(shape);
    cobble::stencil<Radius>(Exec(), in.view(), out.view(), scramble,
                            {.path = path, .boundary = listed(modes), .fill = 3, .steps = steps, .report = &report});
    shape.for_each([&](const Extents<Rank>& at) { out[at] = plain.neighbour(at, {}); });
    CAPTURE(layout, shape, described(modes), steps, Radius, report);
    REQUIRE(out.differences() + in.differences() == 0);
    REQUIRE(strays.differences() == 0);
    kernels.push_back(report.kernel);
  }
  return kernels;
}

template <class Exec, class T, std::size_t Rank, int Radius>
void check_random_steps(const Extents<Rank>& large, bool fuses) {
  Random random(10 * Rank + Radius);
  for (int trial = 0; trial < 28; ++trial) {
    const auto extents = random_extents<Rank>(random, trial % 2 == 0 ? 6 : 1500);
    check_steps<Exec, T, Radius>(random, Shape<Rank>::random(random, extents), false,
                                 random_modes<Rank>(random, trial / 2, 7), random.between(0, trial % 3 == 0 ? 19 : 4));
  }
  // Aligned, and with sheets that meet no edge.
  for (const Boundary mode : {Boundary::fixed, Boundary::mirror, Boundary::wrap}) {
    Modes<Rank> modes;
    modes.fill(mode);
    const bool is_fused = fuses && (mode != Boundary::mirror || cobble::Window<T, Rank, Radius>::cells <= 9);
    const auto kernels =
        check_steps<Exec, T, Radius>(random, Shape<Rank>::right(large), true, modes, Rank == 3 ? 3 : 9);
    // A GPU may decline to fuse what would spill.
    CHECK((is_fused == (kernels.back() == "cobble::stencil::sheets") || (is_fused && test::takes_huge_views<Exec>())));
  }
}

/// Neighbouring cells have products in common, and the last product could be fused with the next step's sum.
template <class T, int Rank, int Radius> struct Diffuse {
  KOKKOS_FUNCTION T operator()(const cobble::Window<T, Rank, Radius>& u) const {
    constexpr int r = Radius;
    if constexpr (Rank == 2) {
      return T(0.9) * (T(0.31) * u(0, 0) + T(0.17) * u(-1, 0) + T(0.17) * u(r, 0) + u(0, -r) / 4 + u(0, 1) * T(0.17));
    } else {
      return T(0.3) * (T(0.17) * u(-1, 0, 0) + T(0.31) * u(0, 0, 0) + T(0.17) * u(r, 0, 0) + u(0, -r, 0) + u(0, 0, 1));
    }
  }
};

/// Single steps of a strided view take other kernels than fused ones of a dense view do.
template <class Exec, class T, std::size_t Rank, int Radius> void check_same_bits(const Extents<Rank>& extents) {
  Random random(Rank);
  const Array<Exec, T, Rank> start(Shape<Rank>::right(extents), [&] { return static_cast<T>(random.real()); });
  const Diffuse<T, Rank, Radius> diffuse;
  Array<Exec, T, Rank> fused(start.shape);
  cobble::stencil<Radius>(Exec(), start.view(), fused.view(), diffuse, {.steps = 3});
  const auto spaced = Shape<Rank>::random(random, extents);
  const Array<Exec, T, Rank> between(spaced);
  Array<Exec, T, Rank> single(spaced);
  cobble::stencil<Radius>(Exec(), start.view(), single.view(), diffuse);
  cobble::stencil<Radius>(Exec(), single.view(), between.view(), diffuse);
  cobble::stencil<Radius>(Exec(), between.view(), single.view(), diffuse);
  single.download();
  fused.shape.for_each([&](const Extents<Rank>& at) { fused[at] = single[at]; });
  CAPTURE(sizeof(T), Rank, Radius);
  CHECK(fused.differences() == 0);
}

struct Unchanged {
  KOKKOS_FUNCTION float operator()(const cobble::Window<float, 1>& u) const { return u(0); }
};

struct Pair {
  int a, b;
};

template <class T> struct FromTheLeft {
  KOKKOS_FUNCTION T operator()(const cobble::Window<T, 1>& u) const { return u(-1); }
};

} // namespace

SPACE_TEST("fused steps give what single ones do, on every boundary", "[stencil]") {
  check_random_steps<TestType, std::uint32_t, 1, 3>({5000}, true);
  check_random_steps<TestType, std::uint64_t, 2, 1>({140, 400}, true);
  check_random_steps<TestType, std::uint16_t, 2, 2>({40, 400}, true);
  check_random_steps<TestType, std::uint64_t, 3, 1>({12, 34, 172}, true);
  check_random_steps<TestType, std::uint64_t, 3, 2>({7, 12, 40}, false);
}

TEST_CASE("floats get the same bits from every kernel", "[stencil][cuda]") {
  SKIP_UNLESS(expected_kernel<FirstSpace>(Path::automatic) == "cuda", "other compilers may contract as they like");
#ifdef KOKKOS_ENABLE_CUDA
  check_same_bits<Kokkos::Cuda, float, 2, 1>({700, 1200});
  check_same_bits<Kokkos::Cuda, double, 3, 1>({150, 160, 256});
  check_same_bits<Kokkos::Cuda, float, 3, 4>({150, 160, 256});
#endif
}

SPACE_TEST("a stencil's fill is a whole cell, or a number that makes one", "[stencil]") {
  const TestType exec;
  constexpr std::int64_t odd = (std::int64_t{1} << 53) + 1;
  auto numbers = array_of<TestType, std::int64_t>({0, 0});
  cobble::stencil(exec, array_of<TestType, std::int64_t>({5, 6}).view(), numbers.view(), FromTheLeft<std::int64_t>{},
                  {.boundary = Boundary::constant, .fill = odd});
  numbers.download();
  CHECK(numbers[{0}] == odd);
  CHECK(numbers[{1}] == 5);

  const auto in = array_of<TestType, Pair>({{1, 2}, {3, 4}});
  Array<TestType, Pair, 1> out(in.shape);
  CHECK_ERROR("give a whole cell as the fill", cobble::stencil(exec, in.view(), out.view(), FromTheLeft<Pair>{},
                                                               {.boundary = Boundary::constant, .fill = 1}));
  CHECK(out.differences() == 0);
  cobble::stencil(exec, in.view(), out.view(), FromTheLeft<Pair>{},
                  {.boundary = Boundary::constant, .fill = Pair{7, 8}});
  out[{0}] = {7, 8};
  out[{1}] = {1, 2};
  CHECK(out.differences() == 0);
  cobble::stencil(exec, in.view(), out.view(), FromTheLeft<Pair>{}, {.boundary = Boundary::constant, .fill = 0});
  out[{0}] = {};
  CHECK(out.differences() == 0);
}

SPACE_TEST("stencil refuses bad arguments before it writes", "[stencil]") {
  const TestType exec;
  const Array<TestType, float, 1> in(Shape<1>::right({9}));
  const Array<TestType, float, 1> out(in.shape);
  const auto call = [&](const auto& from, const cobble::StencilOptions& options) {
    cobble::stencil(exec, from.view(), out.view(), Unchanged{}, options);
  };
  CHECK_ERROR("overlaps the input", call(out, {}));
  CHECK_ERROR("the steps cannot be -1", call(in, {.steps = -1}));
  CHECK_ERROR("(9) must be 3 to go with", call(in, {.boundary = Boundary::valid, .steps = 3}));
  CHECK_ERROR("axis 0 must wrap on both sides", call(in, {.boundary = {{Boundary::wrap, Boundary::fixed}}}));
  CHECK(out.differences() == 0);
}
