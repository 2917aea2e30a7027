#include "cuda/cudnn.hpp"
#include "support/loops.hpp"

#include <cobble/stencil.hpp>

#include <cmath>

namespace bench {
namespace {

using Image = Kokkos::View<float**, Kokkos::LayoutRight>;

struct PlainFilter {
  [[nodiscard]] KOKKOS_FUNCTION float at(int i, int j) const {
    const int taps = filter.extent_int(0);
    float sum = 0;
    for (int y = i - taps / 2, p = 0; p < taps; ++p, ++y)
      for (int x = j - taps / 2, q = 0; q < taps; ++q, ++x)
        if (y >= 0 && y < in.extent_int(0) && x >= 0 && x < in.extent_int(1)) sum += filter(p, q) * in(y, x);
    return sum;
  }

  KOKKOS_FUNCTION void operator()(int i, int j) const {
    const int taps = filter.extent_int(0);
    const int radius = taps / 2;
    if (i < radius || j < radius || i + radius >= in.extent_int(0) || j + radius >= in.extent_int(1)) {
      out(i, j) = at(i, j);
      return;
    }
    float sum = 0;
    for (int p = 0; p < taps; ++p)
      for (int q = 0; q < taps; ++q) sum += filter(p, q) * in(i - radius + p, j - radius + q);
    out(i, j) = sum;
  }

  Image in;
  Image filter;
  Image out;
};

/// The tolerance admits cuDNN's tf32.
bool is_filtered(const PlainFilter& plain) {
  return holds_for_all(
      static_cast<Index>(plain.out.size()) / 13, KOKKOS_LAMBDA(Index sample) {
        const auto i = static_cast<int>(13 * sample / plain.out.extent_int(1));
        const auto j = static_cast<int>(13 * sample % plain.out.extent_int(1));
        return std::abs(plain.out(i, j) - plain.at(i, j)) < 1e-3F * static_cast<float>(plain.filter.extent_int(0));
      });
}

Work filter_work(Index rows, Index cols, Index taps, bool separable) {
  const Buffer<float> buffers[] = {random_buffer<float>(rows * cols, -1, 1), random_buffer<float>(taps * taps, -1, 2),
                                   Buffer<float>("out", static_cast<std::size_t>(rows * cols))};
  const PlainFilter plain{as_matrix(buffers[0], rows, cols), as_matrix(buffers[1], taps, taps),
                          as_matrix(buffers[2], rows, cols)};
  const Buffer<float> factor = random_buffer<float>(taps, -1, 3);
  if (separable)
    Kokkos::parallel_for(
        "outer", Range(0, taps * taps),
        KOKKOS_LAMBDA(Index n) { plain.filter(n / taps, n % taps) = factor(n / taps) * factor(n % taps); });
  const auto is_right = [=, owners = std::vector(buffers, buffers + 3)] { return is_filtered(plain); };

  Work work{8.0 * static_cast<double>(rows * cols), poisoner(buffers[2]), {}};
  work.add_cobble(
      [=](Path path) {
        const cobble::FilterOptions options{.path = path, .boundary = cobble::Boundary::constant};
        if (separable)
          return cobble::correlate(Exec(), plain.in, cobble::separable(factor, factor), plain.out, options);
        cobble::correlate(Exec(), plain.in, plain.filter, plain.out, options);
      },
      is_right);
  work.add_copy_ceiling();
  work.add_fastest("Kokkos", [=] { return kokkos_loops(rows, cols, plain); }, is_right);
#ifdef COBBLE_BENCH_WITH_CUDNN
  work.contenders.push_back(
      {"cuDNN", cudnn_correlate(plain.in.data(), rows, cols, plain.filter.data(), taps, plain.out.data()), is_right});
#endif
  return work;
}

} // namespace

void add_filter_rows() {
  std::vector<std::string> peers{"copy", "Kokkos"};
#ifdef COBBLE_BENCH_WITH_CUDNN
  peers.emplace_back("cuDNN");
#endif
  const auto add = [&](Index rows, Index cols, Index taps, bool separable) {
    add_row("correlate",
            cobble::detail::join(rows, " x ", cols, " floats, ", taps, " x ", taps, separable ? ", separable" : ""),
            "GB/s", peers, [=] { return filter_work(rows, cols, taps, separable); });
  };
  if (!on_gpu) return add(4096, 4096, 5, false);
  for (const Index taps : {3, 5, 7, 15}) add(8192, 8192, taps, false);
  add(8192, 8192, 15, true);
  add(7001, 9013, 9, false);
}

} // namespace bench
