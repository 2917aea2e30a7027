#include "support/array.hpp"

#include <cobble/team.hpp>
#include <cobble/team/staged_box.hpp>

using namespace test;

namespace {

/// Shows all that loading a box leaves in scratch.
template <class Exec, class T> struct ShowStage {
  static constexpr int threads = cobble::team_threads<Exec, 64>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    T* const cells = team.template scratch<T>(box.size());
    for (int i = team.rank(); i < box.size(); i += threads) cells[i] = 0;
    team.barrier();
    box.template start_loading<threads>(team.rank(), origin, cells);
    cobble::detail::await_elements<Exec>();
    team.barrier();
    for (int i = team.rank(); i < box.size(); i += threads) out[i] = cells[i];
  }

  cobble::detail::StagedBox<Exec, const T> box;
  Index origin;
  T* out;
};

template <class Exec, class T> void check_stages() {
  Random random(sizeof(T));
  for (int trial = 0; trial < 40; ++trial) {
    const auto shape = Shape<3>::random(random, random_extents<3>(random, 600));
    Array<Exec, T, 3> in(shape);
    const Index span = shape.span() - shape.start - Shape<3>::guard;
    // The gaps get values too, so that only what lies beyond the array's ends is poisoned.
    for (T* cell = &in[{}]; cell != &in[{}] + span; ++cell) *cell = static_cast<T>(random.between(1, 100));
    in.upload();
    Extents<3> sides;
    Extents<3> corner;
    cobble::detail::Axes axes;
    for (std::size_t i = 0; i < 3; ++i) {
      sides[i] = random.between(1, shape.extents[i]);
      corner[i] = trial % 3 == 0 ? 0
                                 : shape.extents[i] - sides[i] -
                                       (trial % 3 == 1 ? 0 : random.between(0, shape.extents[i] - sides[i]));
      axes.push({sides[i], {shape.strides[i]}});
    }
    const cobble::detail::StagedBox<Exec, const T> box(in.view().data(), span, axes, &cobble::detail::Offsets::x);
    CAPTURE(shape, sides, corner);
    REQUIRE(box.fits(48 << 10));
    const Index origin = shape.offset_of(corner) - shape.start;
    Array<Exec, T, 1> out(Shape<1>::right({Index{box.size()}}));
    cobble::launch(Exec(), "show", {.scratch = cobble::scratch_bytes<T>(box.size())},
                   ShowStage<Exec, T>{box, origin, out.view().data()});
    out.download();
    Index wrong = 0;
    Shape<3>::right(sides).for_each([&](const Extents<3>& at) {
      const Index place = box.skew(origin) + at[0] * box.pitch(0) + at[1] * box.pitch(1) + at[2] * box.pitch(2);
      wrong += out[{place}] == in[{corner[0] + at[0], corner[1] + at[1], corner[2] + at[2]}] ? 0 : 1;
    });
    CHECK(wrong == 0);
    CHECK(*std::max_element(&out[{0}], &out[{0}] + box.size()) <= 100);
  }
}

} // namespace

SPACE_TEST("a staged box has its elements where its pitches say, and nothing from beyond the array", "[team]") {
  check_stages<TestType, std::uint8_t>();
  check_stages<TestType, std::uint32_t>();
}
