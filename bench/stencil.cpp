#include "support/stencils.hpp"

namespace bench {
namespace {

template <int Rank> using Heat = Smooth<double, Rank, 1, false>;

template <int Rank, Boundary Mode = Boundary::fixed> void add_heat(int side, Index steps) {
  add_stencil<StencilKind<double, Rank, 1>, Mode, Heat<Rank>>(
      "stencil",
      cobble::detail::join(2 * Rank + 1, " points, ", side, '^', Rank, " doubles, ", steps,
                           steps == 1 ? " step" : " steps",
                           Mode == Boundary::nearest ? ", nearest"
                           : Mode == Boundary::wrap  ? ", wrap"
                                                     : ""),
      cube<Rank>(side), steps, steps == 1 ? Portable::yes : Portable::no);
}

/// Beside as many calls of one step each.
Work fused_work(int side, Index steps) {
  const StencilData<StencilKind<double, 3, 1>> data(cube<3>(side));
  Work work{static_cast<double>(data.cells * steps), poisoner(data.out[0]), {}};
  const auto single_calls = [=] {
    auto from = data.in;
    for (Index left = steps - 1; left >= 0; --left) {
      const auto& to = left % 2 == 0 ? data.expected : data.spare;
      data.step<Heat<3>>({}, std::exchange(from, to), to);
    }
  };
  single_calls();
  work.add_cobble([=](Path path) { data.step<Heat<3>>({.path = path, .steps = steps}); },
                  [=] { return data.is_right(); });
  work.contenders.push_back({"single calls", single_calls, [] { return true; }});
  return work;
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
    add_heat<2, Boundary::nearest>(16384, 50);
    add_heat<3, Boundary::nearest>(640, 50);
  } else {
    add_stencil<StencilKind<double, 2, 1>, Boundary::wrap, Heat<2>>(
        "stencil", "5 points, 1,000,000 x 3 doubles, 1 step, wrap", {1000000, 3});
    add_heat<2>(16, 16000);
    add_heat<2, Boundary::wrap>(16, 16000);
    add_row(
        "stencil", "7 points, 32^3 doubles, 100 steps", "Gcell/s", {"single calls"}, [] { return fused_work(32, 100); },
        Portable::no);
  }
}

} // namespace bench
