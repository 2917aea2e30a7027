#include "support/sequences.hpp"
#include "vendor/cub.hpp"

#include <cobble/reduce.hpp>

#include <cmath>

namespace bench {
namespace {

bool segments_are_right(const Buffer<float>& x, const Buffer<Index>& offsets, const Buffer<float>& out, double error) {
  return holds_for_all(
      static_cast<Index>(out.size()), KOKKOS_LAMBDA(Index i) {
        double expected = 0;
        for (Index k = offsets(i); k < offsets(i + 1); ++k) expected += x(k);
        return std::abs(out(i) - expected) <= error * expected;
      });
}

Work segment_work(const Length& length) {
  const Index size = Index{1} << (on_gpu ? 28 : 25);
  const auto x = random_buffer<float>(size);
  const auto offsets = offsets_covering(size, length);
  const Buffer<float> out("out", offsets.size() - 1);
  const auto is_right = [=] { return segments_are_right(x, offsets, out, 1e-6); };

  Work work{static_cast<double>(4 * x.size() + 8 * offsets.size() + 4 * out.size()), poisoner(out), {}};
  work.add_cobble(
      [=](Path path) {
        cobble::segmented_reduce(Exec(), x, offsets, cobble::Sum{}, out, {.path = path, .check = false});
      },
      is_right);
  work.add_copy_ceiling();
  work.contenders.push_back(
      {"checked", [=] { cobble::segmented_reduce(Exec(), x, offsets, cobble::Sum{}, out); }, is_right});
#ifdef COBBLE_BENCH_WITH_CUB
  work.contenders.push_back(
      {cub_name, cub_segmented_sum(x, offsets, out.data()), [=] { return segments_are_right(x, offsets, out, 1e-3); }});
#endif
  return work;
}

} // namespace

void add_segment_rows() {
  const auto add = [](const std::string& label, const Length& length) {
    add_row("segmented sums", label, "GB/s", with_cub({"copy", "checked"}), [=] { return segment_work(length); });
  };
  for (const Index length : {8, 64, 4096, 31})
    add("segments of " + std::to_string(length), [=](Index /*segment*/) { return length; });
  add("power-law lengths, 0 to 2^22", power_law_length);
}

} // namespace bench
