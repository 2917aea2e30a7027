#include "support/data.hpp"
#include "support/loops.hpp"
#include "support/stopwatch.hpp"

#include <cobble/stencil.hpp>

#include <cmath>
#include <tuple>

namespace bench {
namespace {

using cobble::Boundary;

template <int Rank> using Plate = Kokkos::View<std::conditional_t<Rank == 2, double**, double***>>;

template <int Rank> using Rows = Kokkos::View<typename Plate<Rank>::data_type, Kokkos::LayoutRight>;

template <int Rank> struct Heat {
  template <class Window> KOKKOS_FUNCTION double operator()(const Window& u) const {
    if constexpr (Rank == 2) {
      return 0.6 * u(0, 0) + 0.1 * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1));
    } else {
      return 0.4 * u(0, 0, 0) + 0.1 * (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1));
    }
  }
};

/// With Insulated, over all cells and with the nearest for those outside; otherwise over the inner cells.
template <int Rank, bool Insulated> struct PlainStep {
  [[nodiscard]] KOKKOS_FUNCTION int inside(int i) const {
    return Insulated ? cobble::detail::clamped(i, 0, from.extent_int(0) - 1) : i;
  }

  template <class... I> KOKKOS_FUNCTION void operator()(I... at) const {
    // A loop over all cells keeps its rows aligned.
    if (!Insulated && ((at == 0 || at == from.extent_int(0) - 1) || ...)) return;
    to(at...) = Heat<Rank>{}([&](I... offset) { return from(inside(at + offset)...); });
  }

  Rows<Rank> from;
  Rows<Rank> to;
};

/// The last step writes `out`. Its border and that of `spare` must be the input's.
template <int Rank, bool Insulated>
void step_by_kokkos(const Loop<Rank>& loop, const double* in, double* spare, double* out, Index steps) {
  const auto rows = [&](const double* cells) {
    return std::apply([&](auto... n) { return Rows<Rank>(const_cast<double*>(cells), n...); }, loop.extents);
  };
  for (Index left = steps - 1; left >= 0; --left) {
    double* const to = left % 2 == 0 ? out : spare;
    loop(PlainStep<Rank, Insulated>{rows(std::exchange(in, to)), rows(to)});
  }
}

bool are_close(const Buffer<double>& a, const Buffer<double>& b) {
  return holds_for_all(static_cast<Index>(a.size()), KOKKOS_LAMBDA(Index i) { return std::abs(a(i) - b(i)) < 1e-12; });
}

template <int Rank, bool Insulated> Work stencil_work(Index side, Index steps) {
  const Index cells = side * side * (Rank == 3 ? side : 1);
  std::vector<Buffer<double>> buffers;
  std::vector<Plate<Rank>> plates;
  for (int i = 0; i < 4; ++i) {
    buffers.push_back(random_buffer<double>(cells));
    const auto n = static_cast<std::size_t>(side);
    plates.emplace_back(buffers.back().data(), Rank == 2 ? Exec::array_layout(n, n) : Exec::array_layout(n, n, n));
  }
  const auto stepper = [&](const Loop<Rank>& loop, Index count) {
    return
        [=] { step_by_kokkos<Rank, Insulated>(loop, buffers[0].data(), buffers[1].data(), buffers[2].data(), count); };
  };
  typename Loop<Rank>::Extents extents;
  extents.fill(static_cast<int>(side));
  const auto loops = loops_over<Rank>(extents);
  Variants single_steps;
  for (const auto& loop : loops) single_steps.emplace_back(stepper(loop, 1));
  const auto by_kokkos = stepper(loops[fastest_of(single_steps)], steps);
  const double kokkos_seconds = seconds_of(by_kokkos);
  const auto is_right = [=] { return are_close(buffers[2], buffers[3]); };

  Work work{16.0 * static_cast<double>(cells), poisoner(buffers[3]), {}};
  work.add_copy_ceiling();
  work.contenders.back().amount = static_cast<double>(cells);
  work.amount = static_cast<double>(cells * steps);
  work.add_cobble(
      [=](Path path) {
        cobble::stencil(Exec(), plates[0], plates[3], Heat<Rank>{},
                        {.path = path, .boundary = Insulated ? Boundary::nearest : Boundary::fixed, .steps = steps});
      },
      is_right);
  // Kokkos's result is the reference, so it is not checked again.
  work.contenders.push_back({"Kokkos", steps == 1 ? std::function<void()>(by_kokkos) : [] {}, [] { return true; }});
  if (steps > 1) work.contenders.back().own_figure = [=] { return kokkos_seconds; };
  return work;
}

template <int Rank, bool Insulated = false> void add_heat(Index side, Index steps) {
  add_row(
      "stencil",
      cobble::detail::join(2 * Rank + 1, " points, ", side, '^', Rank, " doubles, ", steps,
                           steps == 1 ? " step" : " steps", Insulated ? ", nearest" : ""),
      "Gcell/s", {"copy", "Kokkos"}, [=] { return stencil_work<Rank, Insulated>(side, steps); },
      steps == 1 ? Portable::yes : Portable::no);
}

} // namespace

void add_stencil_rows() {
  for (const Index steps : {1, 100}) {
    add_heat<2>(on_gpu ? 16384 : 3000, steps);
    add_heat<3>(on_gpu ? 640 : 200, steps);
  }
  if constexpr (on_gpu) {
    add_heat<2>(12007, 50);
    add_heat<3>(541, 50);
    add_heat<2, true>(16384, 50);
    add_heat<3, true>(640, 50);
  }
}

} // namespace bench
