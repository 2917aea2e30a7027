// Short-range forces between particles in a periodic box. Cells as wide as the forces' range leave each particle 27
// cells to search. Their lists come from cobble::bin_by_key, and for comparison from Kokkos::BinSort.

#include "support/arguments.hpp"
#include "support/table.hpp"
#include "support/timing.hpp"

#include <Kokkos_Sort.hpp>
#include <cobble/layout.hpp>
#include <cobble/reduce.hpp>
#include <cobble/sort.hpp>

#include <random>

namespace {

using cobble::Index;
using Exec = Kokkos::DefaultExecutionSpace;
using Vectors = Kokkos::View<float* [3]>;
using Numbers = Kokkos::View<int*>;

constexpr int side = 24; ///< Of the box, in ranges of the force.
constexpr int cells = side * side * side;
constexpr int particles = 8 * cells;

Vectors random_positions() {
  const Vectors positions("positions", particles);
  const auto on_host = Kokkos::create_mirror_view(positions);
  std::mt19937 random(1);
  for (int i = 0; i < particles; ++i)
    for (int axis = 0; axis < 3; ++axis) on_host(i, axis) = static_cast<float>(random() % (side << 16)) / (1 << 16);
  Kokkos::deep_copy(positions, on_host);
  return positions;
}

/// The cell that is so many steps from a particle's.
KOKKOS_FUNCTION int cell_near(const Vectors& positions, Index i, int dx, int dy, int dz) {
  const auto along = [&](int axis, int step) { return (static_cast<int>(positions(i, axis)) + step + side) % side; };
  return (along(0, dx) * side + along(1, dy)) * side + along(2, dz);
}

struct FindCell {
  KOKKOS_FUNCTION void operator()(Index i) const { keys(i) = cell_near(positions, i, 0, 0, 0); }

  Vectors positions;
  Numbers keys;
};

/// Soft spheres, which push each other apart. It returns the particle's share of the energy.
template <class Offsets, class Order> struct Push {
  KOKKOS_FUNCTION float operator()(Index place) const {
    const Index i = order(place); // Neighbouring threads then search the same cells.
    float force[3] = {};
    float energy = 0;
    for (int near = 0; near < 27; ++near) {
      const int cell = cell_near(positions, i, near / 9 - 1, near / 3 % 3 - 1, near % 3 - 1);
      const Index end = cell + 1 < cells ? static_cast<Index>(offsets(cell + 1)) : particles;
      for (auto other = static_cast<Index>(offsets(cell)); other < end; ++other)
        if (other != place) energy += add_pair(i, order(other), force);
    }
    for (int axis = 0; axis < 3; ++axis) forces(i, axis) = force[axis];
    return energy;
  }

  KOKKOS_FUNCTION float add_pair(Index i, Index j, float* force) const {
    constexpr float half = side / 2.0F;
    float apart[3];
    float square = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const float direct = positions(i, axis) - positions(j, axis);
      apart[axis] = direct > half ? direct - side : direct < -half ? direct + side : direct;
      square += apart[axis] * apart[axis];
    }
    if (square >= 1) return 0;
    for (int axis = 0; axis < 3; ++axis) force[axis] += 4 * (1 - square) * apart[axis];
    return (1 - square) * (1 - square) / 2;
  }

  Vectors positions;
  Offsets offsets;
  Order order;
  Vectors forces;
};

/// For Kokkos::BinSort: each key is its bin.
struct KeyIsBin {
  template <class Keys> [[nodiscard]] KOKKOS_FUNCTION int bin(const Keys& keys, int i) const { return keys(i); }
  [[nodiscard]] KOKKOS_FUNCTION int max_bins() const { return cells; }
  template <class Keys, class I> KOKKOS_FUNCTION bool operator()(const Keys& keys, I i, I j) const {
    return keys(i) < keys(j);
  }
};

template <class Offsets, class Order>
program::Record measure(const char* name, double list_seconds, const Vectors& positions, const Offsets& offsets,
                        const Order& order) {
  const Exec exec;
  const Push<Offsets, Order> push{positions, offsets, order, Vectors("forces", particles)};
  float energy = 0;
  const double force_seconds =
      program::seconds_per_call(exec, [&] { energy = cobble::reduce_each_index(exec, order, cobble::Sum{}, push); });
  return {{"lists", std::string(name)},
          {"particles", std::int64_t{particles}},
          {"energy_per_particle", static_cast<double>(energy) / particles},
          {"lists_ms", 1e3 * list_seconds},
          {"forces_ms", 1e3 * force_seconds}};
}

int run(const program::Arguments& arguments) {
  const Kokkos::ScopeGuard kokkos;
  const Exec exec;
  const Vectors positions = random_positions();
  const Numbers keys("keys", particles);
  cobble::for_each_index(exec, keys, FindCell{positions, keys});

  const Numbers offsets("offsets", cells + 1);
  const Numbers order("order", particles);
  const double by_cobble = program::seconds_per_call(exec, [&] { cobble::bin_by_key(exec, keys, offsets, order); });

  const auto bin_sort = [&] {
    Kokkos::BinSort<Numbers, KeyIsBin> bins(keys, KeyIsBin{});
    bins.create_permute_vector();
    return bins;
  };
  const double by_kokkos = program::seconds_per_call(exec, bin_sort);
  const auto bins = bin_sort();

  program::print_rows(
      arguments.json, "forces",
      {measure("cobble::bin_by_key", by_cobble, positions, offsets, order),
       measure("Kokkos::BinSort", by_kokkos, positions, bins.get_bin_offsets(), bins.get_permute_vector())});
  return 0;
}

} // namespace

int main(int argc, char** argv) {
  return program::guarded([&] {
    return run(program::parse_simple("Finds short-range forces between particles, by cell lists.", argc, argv));
  });
}
