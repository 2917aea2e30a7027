#include "support/array.hpp"
#include "support/boundary.hpp"

#include <cobble/team.hpp>

using namespace test;

namespace {

/// Loads a box of one entry of a batch, and stores the same box to another view.
template <class Exec> struct MoveBox {
  using Tile = cobble::TensorTile<double, 3, 5, 8>;
  using Blocks = cobble::Blocks<Tile>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const Tile tile(team);
    cobble::load(team, from, source, tile, mode, -7.0);
    team.barrier();
    cobble::store(team, tile, target, to);
  }

  typename Array<Exec, float, 4>::View from;
  typename Array<Exec, double, 3>::View to;
  Index source[4];
  Index target[3];
  cobble::Boundary mode;
};

template <class Exec> struct MoveWithHalo {
  using Tile = cobble::Tile<int, 7, 12>;
  using Blocks = cobble::Blocks<Tile>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const Tile tile(team);
    cobble::load(team, from, {-2, -3}, tile, cobble::Boundary::wrap);
    team.barrier();
    cobble::store(team, tile, {}, to);
  }

  typename Array<Exec, int, 2>::View from, to;
};

struct Weights {
  KOKKOS_FUNCTION int operator()(int i, int k) const { return 3 * i - 2 * k + i * k % 3; }
};

/// Sums each cell's first neighbours through a halo, then contracts along each axis in turn.
template <class Exec> struct HaloAndContract {
  using Padded = cobble::TensorTile<int, 6, 7, 8>;
  using First = cobble::TensorTile<int, 4, 5, 6>;
  using Second = cobble::TensorTile<int, 4, 9, 6>;
  using Blocks = cobble::Blocks<Padded, First, Second>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const Padded padded(team);
    const First first(team);
    const Second second(team);
    cobble::load(team, in, {-1, -1, -1}, padded);
    team.barrier();
    const auto u = padded.template interior<1>();
    cobble::for_each_element(
        team, u, [&](int i, int j, int k) { first(i, j, k) = u(i - 1, j, k) + u(i, j + 1, k) + u(i, j, k - 1); });
    team.barrier();
    cobble::contract<0>(team, Weights{}, first, first);
    team.barrier();
    cobble::contract<1>(team, Weights{}, first, second);
    team.barrier();
    const auto narrow = padded.template subtile<4, 7, 2>(1, 0, 3);
    cobble::contract<2>(team, Weights{}, second.template subtile<4, 7, 6>(0, 2, 0), narrow);
    team.barrier();
    cobble::store(team, narrow, {0, 0, 0}, out);
  }

  typename Array<Exec, int, 3>::View in, out;
};

} // namespace

SPACE_TEST("a tensor tile loads and stores for any layout, edge and boundary", "[team]") {
  Random random(41);
  for (int trial = 0; trial < 100; ++trial) {
    const bool inside = trial % 4 < 2;
    const bool dense = trial % 4 == 0;
    const Extents<4> extents = inside
                                   ? Extents<4>{2, 6, 8, 16}
                                   : Extents<4>{2, random.between(1, 4), random.between(1, 7), random.between(1, 11)};
    const Array<TestType, float, 4> from(dense ? Shape<4>::right(extents) : Shape<4>::random(random, extents),
                                         [&] { return static_cast<float>(random.real()); });
    Array<TestType, double, 3> to(dense ? Shape<3>::right({4, 6, 12}) : Shape<3>::random(random, {4, 6, 12}));
    const auto near = [&](Index most) { return inside ? random.between(0, most) : random.between(-9, 9); };
    const auto mode = static_cast<Boundary>(trial % 5);
    const MoveBox<TestType> kernel{
        from.view(), to.view(), {1, near(3), near(3), 2 * near(4)}, {near(1) / 3, near(1) / 2, near(4)}, mode};
    cobble::launch(TestType(), "box", {.threads = 64}, kernel);
    Shape<3>::right({3, 5, 8}).for_each([&](const Extents<3>& at) {
      Extents<4> source{1};
      Extents<3> target{};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        source[axis + 1] = kernel.source[axis + 1] + at[axis];
        target[axis] = kernel.target[axis] + at[axis];
        if (target[axis] < 0 || target[axis] >= to.shape.extents[axis]) return;
      }
      to[target] = extended(from, extents, source, Modes<4>{mode, mode, mode, mode}, -7);
    });
    CAPTURE(trial, from.shape, to.shape);
    REQUIRE(to.differences() == 0);
  }
}

SPACE_TEST("a matrix tile takes its halo by a boundary mode", "[team]") {
  Random random(42);
  const Array<TestType, int, 2> from(Shape<2>::random(random, {3, 5}),
                                     [&] { return static_cast<int>(random.between(0, 999)); });
  Array<TestType, int, 2> to(Shape<2>::random(random, {7, 12}));
  cobble::launch(TestType(), "halo", {.threads = 64}, MoveWithHalo<TestType>{from.view(), to.view()});
  to.shape.for_each([&](const Extents<2>& at) { to[at] = from[{(at[0] + 1) % 3, (at[1] + 2) % 5}]; });
  REQUIRE(to.differences() == 0);
}

SPACE_TEST("subtiles reach their halo, and contract along any axis", "[team]") {
  Random random(43);
  const Array<TestType, int, 3> in(Shape<3>::random(random, {4, 5, 6}), [&] { return random.small<int>(); });
  Array<TestType, int, 3> out(Shape<3>::random(random, {4, 7, 2}));
  cobble::launch(TestType(), "contract", {.threads = 64}, HaloAndContract<TestType>{in.view(), out.view()});
  const auto weight = [](Index i, Index k) { return Weights{}(static_cast<int>(i), static_cast<int>(k)); };
  out.shape.for_each([&](const Extents<3>& at) {
    out[at] = 0;
    in.shape.for_each([&](const Extents<3>& from) {
      const auto [i, j, k] = from;
      const int near =
          (i > 0 ? in[{i - 1, j, k}] : 0) + (j < 4 ? in[{i, j + 1, k}] : 0) + (k > 0 ? in[{i, j, k - 1}] : 0);
      out[at] += weight(at[0], i) * weight(at[1] + 2, j) * weight(at[2], k) * near;
    });
  });
  REQUIRE(out.differences() == 0);
}
