#include "support/data.hpp"

#include <cobble/reduce.hpp>

#include <cmath>

namespace bench {
namespace {

/// Checks up to 64 scattered outputs against sums in double.
bool sums_are_right(const Buffer<float>& x, const Buffer<float>& out, Index length, Index along, Index across) {
  const auto outputs = static_cast<Index>(out.size());
  for (Index sample = 0; sample < std::min<Index>(outputs, 64); ++sample) {
    const Index i = sample == 0 ? outputs - 1 : static_cast<Index>(uniform(sample) * static_cast<double>(outputs));
    double expected = 0;
    Kokkos::parallel_reduce(
        "reference", Range(0, length), KOKKOS_LAMBDA(Index k, double& sum) { sum += x(i * across + k * along); },
        expected);
    if (!(std::abs(value_of<float>(Kokkos::subview(out, i)) - expected) <= 1e-6 * expected)) return false;
  }
  return true;
}

Work axis_work(Index rows, Index cols, int axis) {
  const auto x = random_buffer<float>(rows * cols);
  const Buffer<float> out("out", static_cast<std::size_t>(axis == 0 ? cols : rows));
  Work work{4 * static_cast<double>(x.size() + out.size()), poisoner(out), {}};
  work.add_cobble(
      [=](Path path) {
        cobble::reduce_axis(Exec(), as_matrix(x, rows, cols), axis, cobble::Sum{}, out, {.path = path});
      },
      [=] { return axis == 0 ? sums_are_right(x, out, rows, cols, 1) : sums_are_right(x, out, cols, 1, cols); });
  work.add_copy_ceiling();
  return work;
}

std::string extent_text(Index extent) {
  const auto bits = static_cast<std::uint64_t>(extent);
  return extent > 16384 && std::has_single_bit(bits) ? power_of_two(std::countr_zero(bits)) : std::to_string(extent);
}

} // namespace

void add_axis_rows() {
  using Extents = std::pair<Index, Index>;
  const std::vector<Extents> large{{16384, 16384}, {1 << 24, 16},  {16, 1 << 24}, {1 << 26, 3},
                                   {3, 1 << 26},   {2000003, 101}, {10007, 23457}};
  for (const Extents& extents : on_gpu ? large : std::vector<Extents>{{8192, 8192}, {1 << 22, 16}})
    for (const int axis : {0, 1})
      add_row(
          "axis sums",
          cobble::detail::join(extent_text(extents.first), " x ", extent_text(extents.second), " floats, axis ", axis),
          "GB/s", {"copy"}, [=] { return axis_work(extents.first, extents.second, axis); });
}

} // namespace bench
