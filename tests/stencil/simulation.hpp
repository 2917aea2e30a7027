#pragma once

// Three coupled fields, stepped by a plain loop: the reference for stencils of several fields.

#include "support/boundary.hpp"

#include <cobble/stencil.hpp>

namespace test {

using Word = std::uint32_t; // Its sums are exact.

/// It reads corners, the farthest cells, the step and the indices, and has no symmetry.
template <std::size_t Rank, int Radius> struct Coupled {
  template <class Window>
  KOKKOS_FUNCTION Kokkos::Array<Word, 2> operator()(const Window& u, Word v, const Window& w) const {
    constexpr int r = Radius;
    const auto place = static_cast<Word>(u.step() + 3 * u.index(0) + 101 * w.index(Rank - 1));
    if constexpr (Rank == 2) {
      return {3 * u(-r, 0) + 5 * u(1, -r) + 7 * u(r, r) + w(-1, 1) * v + place, u(0, 0) + 9 * v + w(r, -r)};
    } else {
      return {3 * u(-r, 0, 0) + 5 * u(1, -r, r) + 7 * u(r, r, -r) + w(-1, 1, 0) * v + place +
                  static_cast<Word>(u.index(1)),
              u(0, 0, 0) + 9 * v + w(r, -r, -1)};
    }
  }
};

struct CoupledTerm {
  template <class Window>
  KOKKOS_FUNCTION Word operator()(const Kokkos::Array<Word, 2>& result, const Window& u, Word v,
                                  const Window& /*w*/) const {
    return result[0] * v + result[1] + static_cast<Word>(u.index(0));
  }
};

/// Beyond a constant boundary the first field is 3, and the third 5.
template <std::size_t Rank, int Radius> class Simulation {
public:
  Simulation(Random& random, const Extents<Rank>& extents, const Modes<Rank>& modes)
      : shape_(Shape<Rank>::right(extents)), modes_(modes), end_(extents) {
    for (auto& field : fields_) {
      field.resize(static_cast<std::size_t>(shape_.span()));
      for (Word& cell : field) cell = static_cast<Word>(random.bits());
    }
  }

  /// The cells from `corner` on.
  template <class Exec>
  [[nodiscard]] Array<Exec, Word, Rank> field(std::size_t number, const Shape<Rank>& layout,
                                              const Extents<Rank>& corner = {}) const {
    return {layout, [&](const Extents<Rank>& at) { return fields_[number][place(moved(at, corner))]; }};
  }

  /// Sets an output's host image. `corner` counts from the first cell that is kept.
  template <class A> void expect(std::size_t number, A& output, const Extents<Rank>& corner = {}) const {
    output.shape.for_each(
        [&](const Extents<Rank>& at) { output[at] = fields_[number][place(moved(moved(at, first_), corner))]; });
  }

  [[nodiscard]] Extents<Rank> kept_extents() const {
    Extents<Rank> extents;
    for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = std::max<Index>(end_[axis] - first_[axis], 0);
    return extents;
  }

  /// Returns the sum of the last step's terms.
  std::uint64_t run(Index steps) {
    std::uint64_t terms = 0;
    for (Index step = 0; step < steps; ++step) {
      for (std::size_t axis = 0; axis < Rank; ++axis) {
        first_[axis] += modes_[axis].low == Boundary::valid ? Radius : 0;
        end_[axis] -= modes_[axis].high == Boundary::valid ? Radius : 0;
      }
      auto next = fields_;
      terms = 0;
      Shape<Rank>::right(kept_extents()).for_each([&](const Extents<Rank>& kept) {
        const Extents<Rank> at = moved(kept, first_);
        if (is_fixed(at)) return;
        const Window u{this, 0, at, step};
        const Window w{this, 2, at, step};
        const auto result = Coupled<Rank, Radius>{}(u, fields_[1][place(at)], w);
        terms += CoupledTerm{}(result, u, fields_[1][place(at)], w);
        next[0][place(at)] = result[0];
        next[1][place(at)] = result[1];
      });
      fields_ = std::move(next);
    }
    return terms;
  }

private:
  struct Window {
    template <class... I> KOKKOS_FUNCTION Word operator()(I... offsets) const {
      COBBLE_ON_HOST((return of->neighbour(number, moved(at, {offsets...}));)) return {};
    }
    [[nodiscard]] KOKKOS_FUNCTION Index index([[maybe_unused]] std::size_t axis) const {
      COBBLE_ON_HOST((return at[axis];)) return {};
    }
    [[nodiscard]] KOKKOS_FUNCTION Index step() const { return step_number; }

    const Simulation* of;
    std::size_t number;
    Extents<Rank> at;
    Index step_number;
  };

  static Extents<Rank> moved(Extents<Rank> at, const Extents<Rank>& by) {
    for (std::size_t axis = 0; axis < Rank; ++axis) at[axis] += by[axis];
    return at;
  }

  [[nodiscard]] std::size_t place(const Extents<Rank>& at) const {
    return static_cast<std::size_t>(shape_.offset_of(at));
  }

  [[nodiscard]] bool is_fixed(const Extents<Rank>& at) const {
    for (std::size_t axis = 0; axis < Rank; ++axis)
      if ((modes_[axis].low == Boundary::fixed && at[axis] < Radius) ||
          (modes_[axis].high == Boundary::fixed && at[axis] + Radius >= shape_.extents[axis]))
        return true;
    return false;
  }

  [[nodiscard]] Word neighbour(std::size_t number, Extents<Rank> at) const {
    for (std::size_t axis = 0; axis < Rank; ++axis) at[axis] = walked(at[axis], shape_.extents[axis], modes_[axis]);
    return std::count(at.begin(), at.end(), -1) > 0 ? static_cast<Word>(3 + number) : fields_[number][place(at)];
  }

  Shape<Rank> shape_;
  Modes<Rank> modes_;
  Extents<Rank> first_{}; ///< Of the cells that `valid` has kept.
  Extents<Rank> end_;
  std::array<std::vector<Word>, 3> fields_;
};

} // namespace test
