// The blocks that filters, stencils and segmented reductions load with.

#include "support/array.hpp"
#include "support/boundary.hpp"

#include <cobble/team.hpp>

using namespace test;

namespace {

template <class Exec, class In> struct ShowHalo {
  using Tile = cobble::HaloTile<Exec, float, 8>;
  static constexpr int threads = Tile::threads;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const Tile tile(team, region.extra_rows);
    tile.start_loading(team, in, region);
    tile.finish_loading(team);
    for (int i = team.rank(); i < out.extent_int(0); i += threads)
      for (int j = 0; j < out.extent_int(1); ++j) out(i, j) = tile(i, j);
  }

  cobble::ExtendedView<In, float> in;
  cobble::HaloRegion region;
  typename Array<Exec, float, 2>::View out;
};

template <class Exec, class In> void check_halos(Random& random) {
  using Kernel = ShowHalo<Exec, In>;
  for (int trial = 0; trial < 12; ++trial) {
    const bool inside = trial % 4 == 3;
    const Extents<2> extents{inside ? 40 : random.between(1, 20), inside ? 170 : random.between(1, 150)};
    const Array<Exec, In, 2> in(Shape<2>::random(random, extents),
                                [&] { return static_cast<In>(random.between(0, 999)); });
    const auto modes = random_modes<2>(random, trial, 5);
    const auto extra = [&] { return static_cast<int>(random.between(0, Kernel::Tile::most_extra)); };
    const cobble::HaloRegion region{0, random.between(inside ? 0 : -9, 9), random.between(inside ? 0 : -9, 9), extra(),
                                    extra()};
    Array<Exec, float, 2> out(Shape<2>::right({8 + region.extra_rows, Kernel::Tile::cols + region.extra_cols}));
    cobble::launch(Exec(), "halo", {.scratch = Kernel::Tile::bytes_for(region.extra_rows)},
                   Kernel{{in.view(), listed(modes), -7.0F}, region, out.view()});
    out.shape.for_each([&](const Extents<2>& at) {
      out[at] =
          static_cast<float>(extended(in, extents, Extents<2>{region.top + at[0], region.left + at[1]}, modes, -7));
    });
    CAPTURE(trial, in.shape, described(modes));
    REQUIRE(out.differences() == 0);
  }
}

/// Moves a view by one plane, one row and four columns.
template <class Exec> struct ShiftPlanes {
  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    for (int patch = team.rank(); patch < 36; patch += team.size()) {
      const int top = patch / 6 * 2;
      const int left = patch % 6 * 4;
      cobble::PatchReader<Exec, int, 2, 4> reader(in, -1, top + 1, left - 4, {{true, false, true}});
      cobble::PatchWriter<Exec, int, 2, 4> writer(out, 0, top, left, [&](int i, int /*j*/) { return top + i != 3; });
      for (int z = 0; z < out.extent_int(0); ++z) writer.write(reader.next());
    }
  }

  typename Array<Exec, int, 3>::View in, out;
};

template <class Exec> struct SumWindows {
  using Reducer = cobble::RangeReducer<Exec, short, int, cobble::Sum>;
  static constexpr int threads = Reducer::threads;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const Reducer reducer(team, {}, in.data(), static_cast<Index>(in.stride(0)), in.extent_int(0));
    reducer.finish_loading(team);
    for (int i = team.rank(); i < in.extent_int(0); i += threads)
      out(i) = reducer.template reduce<2>(i / 3, i, 0) + reducer.template reduce<2>(i / 3, i, 1);
  }

  typename Array<Exec, short, 1>::View in;
  typename Array<Exec, int, 1>::View out;
};

template <class Exec> struct CountTasks {
  using Queue = cobble::TasksAhead<Index>;
  using Blocks = cobble::Blocks<Queue>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const auto mirrored = [&](Index task) { return task < 0 ? task : seen.extent_int(0) - 1 - task; };
    Queue queue(team, tasks, mirrored);
    while (queue.coming() >= 0) {
      if (team.rank() == team.size() - 1) Kokkos::atomic_add(&seen(queue.coming()), 1);
      queue.advance(team, mirrored);
      team.barrier();
    }
    queue.close(team);
  }

  cobble::TaskSource tasks;
  typename Array<Exec, int, 1>::View seen;
};

} // namespace

SPACE_TEST("a halo tile holds its region under a mode for each side", "[team]") {
  Random random(71);
  check_halos<TestType, float>(random);
  check_halos<TestType, short>(random);
  const Array<TestType, float, 2> empty(Shape<2>::right({0, 3}));
  CHECK(message_of<cobble::Error>([&] { cobble::ExtendedView<float>(empty.view(), Boundary::wrap); }) ==
        "cobble::ExtendedView: an empty view cannot be extended");
}

TEST_CASE("an interleaved view repeats whole pixels", "[team]") {
  const auto row = array_of<Kokkos::DefaultHostExecutionSpace, int>({10, 11, 20, 21, 30, 31});
  const cobble::ExtendedView<int> cells(row.view(), {{Boundary::mirror, Boundary::nearest}});
  const cobble::InterleavedView pixels(cells, 2);
  std::vector<int> found;
  for (Index col = -4; col < 9; ++col) found.push_back(pixels(0, 0, col));
  CHECK(found == std::vector{30, 31, 20, 21, 10, 11, 20, 21, 30, 31, 30, 31, 30});
  CHECK_ERROR("rows of 6 cells are not pixels of 4 channels", cobble::InterleavedView(cells, 4));
}

SPACE_TEST("patches stream through the planes of any view", "[team]") {
  Random random(72);
  for (int trial = 0; trial < 8; ++trial) {
    const Extents<3> extents{random.between(1, 5), random.between(1, 12), trial % 2 == 0 ? 20 : random.between(1, 24)};
    const auto shape = [&] { return trial % 2 == 0 ? Shape<3>::right(extents) : Shape<3>::random(random, extents); };
    const Array<TestType, int, 3> in(shape(), [&] { return static_cast<int>(random.between(0, 999)); });
    Array<TestType, int, 3> out(shape());
    cobble::launch(TestType(), "shift", {.threads = 64}, ShiftPlanes<TestType>{in.view(), out.view()});
    const Modes<3> modes{Boundary::wrap, Boundary::nearest, Boundary::wrap};
    out.shape.for_each([&](const Extents<3>& at) {
      if (at[1] != 3)
        out[at] = static_cast<int>(extended(in, extents, Extents<3>{at[0] - 1, at[1] + 1, at[2] - 4}, modes, 0));
    });
    CAPTURE(in.shape, out.shape);
    REQUIRE(out.differences() == 0);
  }
}

SPACE_TEST("a range reducer takes any alignment and stride", "[team]") {
  using Reducer = typename SumWindows<TestType>::Reducer;
  Random random(73);
  for (int trial = 0; trial < 12; ++trial) {
    const auto count = static_cast<int>(random.between(1, std::min(Reducer::capacity, 700)));
    const Array<TestType, short, 1> in(Shape<1>::random(random, {count}),
                                       [&] { return static_cast<short>(random.between(-30000, 30000)); });
    Array<TestType, int, 1> out(Shape<1>::right({count}));
    cobble::launch(TestType(), "windows", {.scratch = Reducer::bytes_for(count)},
                   SumWindows<TestType>{in.view(), out.view()});
    for (Index i = 0; i < count; ++i) {
      out[{i}] = 0;
      for (Index j = i / 3; j < i; ++j) out[{i}] += in[{j}];
    }
    REQUIRE(out.differences() == 0);
  }
}

SPACE_TEST("tasks that are drawn ahead are each given once, in every launch", "[team]") {
  for (const Index count : {0, 3, 100}) {
    Array<TestType, int, 1> seen(Shape<1>::right({count}), [] { return 0; });
    const cobble::WorkQueue queue(TestType(), count);
    for (int launch = 0; launch < 2; ++launch)
      cobble::launch(TestType(), "ahead", {.teams = 7, .threads = 128},
                     CountTasks<TestType>{queue.tasks(), seen.view()});
    for (Index i = 0; i < count; ++i) seen[{i}] = 2;
    REQUIRE(seen.differences() == 0);
  }
}
