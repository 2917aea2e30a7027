#include "support/loops.hpp"
#include "vendor/blas.hpp"

#include <cobble/layout.hpp>

#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

namespace bench {
namespace {

bool is_transposed(const Buffer<float>& a, const Buffer<float>& b, Index rows, Index cols) {
  return holds_for_all(rows * cols, KOKKOS_LAMBDA(Index i) { return b(i) == a(i % rows * cols + i / rows); });
}

struct PlainTranspose {
  KOKKOS_FUNCTION void operator()(int i, int j) const { to(i, j) = from(j, i); }
  Kokkos::View<float**, Kokkos::LayoutRight> from;
  Kokkos::View<float**, Kokkos::LayoutRight> to;
};

Work transpose_work(Index rows, Index cols) {
  const auto a = random_buffer<float>(rows * cols);
  const Buffer<float> b("b", a.size());
  const auto is_right = [=] { return is_transposed(a, b, rows, cols); };
  const Kokkos::View<float**, Kokkos::LayoutLeft> b_by_columns(b.data(), static_cast<std::size_t>(rows),
                                                               static_cast<std::size_t>(cols));

  Work work{8.0 * static_cast<double>(a.size()), poisoner(b), {}};
  work.add_cobble(
      [=](Path path) { cobble::transpose(Exec(), as_matrix(a, rows, cols), as_matrix(b, cols, rows), {.path = path}); },
      is_right);
  work.add_copy_ceiling();
  Variants plain = kokkos_loops(cols, rows, PlainTranspose{as_matrix(a, rows, cols), as_matrix(b, cols, rows)});
  plain.emplace_back([=] { Kokkos::deep_copy(Exec(), b_by_columns, as_matrix(a, rows, cols)); });
  work.add_fastest("Kokkos", [=] { return plain; }, is_right);
#ifdef COBBLE_BENCH_WITH_GPU_BLAS
  work.contenders.push_back({blas_name, [=] { blas_transpose(a.data(), b.data(), rows, cols); }, is_right});
#endif
  return work;
}

template <std::size_t Rank> struct Stars {
  using type = typename Stars<Rank - 1>::type*;
};
template <> struct Stars<0> {
  using type = float;
};

template <std::size_t Rank> auto as_tensor(const Buffer<float>& buffer, const std::array<Index, Rank>& extents) {
  using Tensor = Kokkos::View<typename Stars<Rank>::type, Kokkos::LayoutRight>;
  return std::apply([&](auto... extent) { return Tensor(buffer.data(), static_cast<std::size_t>(extent)...); },
                    extents);
}

struct IsPermuted {
  KOKKOS_FUNCTION bool operator()(Index i) const {
    Index source = 0;
    Index rest = i;
    for (int axis = rank - 1; axis >= 0; rest /= extent[axis--]) source += rest % extent[axis] * stride_in_a[axis];
    return b(i) == a(source);
  }

  Buffer<float> a;
  Buffer<float> b;
  int rank;
  Index extent[6] = {};
  Index stride_in_a[6] = {};
};

template <std::size_t Rank>
Work permute_work(const std::array<Index, Rank>& extents, const std::array<std::size_t, Rank>& axes) {
  const Index size = std::accumulate(extents.begin(), extents.end(), Index{1}, std::multiplies<>());
  const auto a = random_buffer<float>(size);
  const Buffer<float> b("b", a.size());
  std::array<Index, Rank> permuted{};
  IsPermuted test{a, b, Rank};
  for (std::size_t i = 0; i < Rank; ++i) {
    test.extent[i] = permuted[i] = extents[axes[i]];
    test.stride_in_a[i] = static_cast<Index>(as_tensor(a, extents).stride(axes[i]));
  }
  Work work{8.0 * static_cast<double>(size), poisoner(b), {}};
  work.add_cobble(
      [=](Path path) { cobble::permute(Exec(), as_tensor(a, extents), as_tensor(b, permuted), axes, {.path = path}); },
      [=] { return holds_for_all(size, test); });
  work.add_copy_ceiling();
  return work;
}

/// Any order but the identity. The extents share 2^`exponent` elements at random, so many are tiny.
template <std::size_t Rank> void add_random_permutation(Index seed, int exponent) {
  auto random = [next = seed * 1000]() mutable { return uniform(next++); };
  std::array<double, Rank> shares{};
  for (double& share : shares) share = 0.1 + random();
  std::array<Index, Rank> extents{};
  std::array<std::size_t, Rank> axes{};
  double left = std::ldexp(1, exponent);
  for (std::size_t i = 0; i < Rank; ++i) {
    extents[i] = std::max<Index>(
        std::llround(std::pow(left, shares[i] / std::accumulate(shares.begin() + i, shares.end(), 0.0))), 2);
    left /= static_cast<double>(extents[i]);
    axes[i] = i;
  }
  while (std::is_sorted(axes.begin(), axes.end()))
    for (std::size_t i = 1; i < Rank; ++i)
      std::swap(axes[i], axes[static_cast<std::size_t>(random() * static_cast<double>(i + 1))]);

  std::string label;
  for (const Index extent : extents) label += (label.empty() ? "" : " x ") + std::to_string(extent);
  label += " to axes ";
  for (const std::size_t axis : axes) label += std::to_string(axis);
  add_row("random permutations", label, "GB/s", {"copy"}, [=] { return permute_work(extents, axes); });
}

} // namespace

void add_layout_rows() {
  const auto peers = with_gpu_blas({"copy", "Kokkos"});
  for (const Index n : on_gpu ? std::vector<Index>{8192, 16384, 16001} : std::vector<Index>{4096, 8192, 8001})
    add_row("transpose", std::to_string(n) + "^2 floats", "GB/s", peers, [=] { return transpose_work(n, n); });
  if (on_gpu) add_row("transpose", "10007 x 23456 floats", "GB/s", peers, [] { return transpose_work(10007, 23456); });
  const int exponent = on_gpu ? 24 : 21;
  add_row("transpose", power_of_two(exponent) + " x 10 floats", "GB/s", peers,
          [=] { return transpose_work(Index{1} << exponent, 10); });
  add_row("transpose", "10 x " + power_of_two(exponent) + " floats", "GB/s", peers,
          [=] { return transpose_work(10, Index{1} << exponent); });

  const Index side = on_gpu ? 16384 : 4096;
  add_row("copy", std::to_string(side) + "^2 floats, same layout", "GB/s", {"copy"},
          [=] { return permute_work<2>({side, side}, {0, 1}); });

  constexpr std::array by_rank{add_random_permutation<3>, add_random_permutation<4>, add_random_permutation<5>,
                               add_random_permutation<6>};
  constexpr Index first_seed = 101;
  for (std::size_t i = 0; i < (on_gpu ? 50 : 8); ++i)
    by_rank[i % by_rank.size()](first_seed + static_cast<Index>(i), on_gpu ? 28 : 24);
}

} // namespace bench
