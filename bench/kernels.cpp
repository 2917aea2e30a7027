// The dense kernels of examples/kernels, which are made of public blocks alone.

#include "support/data.hpp"
#include "support/programs.hpp"
#include "vendor/blas.hpp"

#include "../examples/kernels/attention.cpp"
#include "../examples/kernels/nearest.cpp"
#include "../examples/kernels/product.cpp"
#include "../examples/kernels/spectral.cpp"
#include "../examples/kernels/steps.cpp"

#include <cobble/gemm.hpp>

#include <memory>

namespace bench {
namespace {

using cobble::detail::BrainHalf;
using cobble::detail::join;
template <class Elements> using Dense = Kokkos::View<Elements, Kokkos::LayoutRight>;

template <class Elements, class... Extents> Dense<Elements> random_view(Index seed, Extents... extents) {
  using T = typename Dense<Elements>::value_type;
  const Dense<Elements> view("random", static_cast<std::size_t>(extents)...);
  Kokkos::deep_copy(Buffer<T>(view.data(), view.size()), random_buffer<T>(static_cast<Index>(view.size()), -1, seed));
  return view;
}

/// One of `extent` places, scattered by the sample's number.
KOKKOS_INLINE_FUNCTION int pick(Index sample, Index which, int extent) {
  return static_cast<int>(uniform(4 * sample + which) * extent);
}

template <class T> struct IsProduct {
  KOKKOS_FUNCTION bool operator()(Index sample) const {
    const int i = pick(sample, 0, c.extent_int(0));
    const int j = pick(sample, 1, c.extent_int(1));
    double sum = 0;
    for (int k = 0; k < a.extent_int(1); ++k) sum += static_cast<double>(a(i, k)) * static_cast<double>(b(k, j));
    return std::abs(static_cast<double>(c(i, j)) - sum) < (sizeof(T) == 2 ? 0.5 : sizeof(T) == 4 ? 1e-3 : 1e-11);
  }
  Dense<T**> a, b, c;
};

/// `multiply(a, b, c)` beside the libraries.
template <class T, class Multiply> Work product_work(const Products& shape, Multiply multiply) {
  const IsProduct<T> of{random_view<T**>(1, shape.m, shape.k), random_view<T**>(2, shape.k, shape.n),
                        random_view<T**>(3, shape.m, shape.n)};
  const auto is_right = [=] { return holds_for_all(2048, of); };
  Work work{2 * static_cast<double>(shape.m * shape.n * shape.k),
            poisoner(of.c),
            {{"cobble", [=] { multiply(of.a, of.b, of.c); }, is_right}}};
  if constexpr (!on_gpu)
    work.contenders.push_back({"matmul", [=] { cobble::matmul(Exec(), of.a, of.b, of.c); }, is_right});
#ifdef COBBLE_BENCH_WITH_GPU_BLAS
  work.contenders.push_back(
      {blas_name, [=] { blas_matmul<T>(shape, of.a.data(), of.b.data(), of.c.data()); }, is_right});
#endif
#ifdef KOKKOS_ENABLE_CUDA
  work.add_fastest(
      "cuBLASLt", [=] { return cublaslt_matmuls<T>(shape, of.a.data(), of.b.data(), of.c.data()); }, is_right);
#endif
  return work;
}

template <class T, class Multiply>
void add_product(const char* family, const std::string& label, const Products& shape, Multiply multiply) {
  const auto peers = on_gpu ? with_cuda_peers(with_gpu_blas({}), {"cuBLASLt"}) : std::vector<std::string>{"matmul"};
  add_row(family, label, "TFLOP/s", peers, [=] { return product_work<T>(shape, multiply); }, Portable::no);
}

constexpr auto example_product = [](const auto&... views) { kernels::product(Exec(), views...); };

template <class T> void add_products(const char* type) {
  using Shapes = std::vector<Products>;
  for (const Products& shape : on_gpu ? Shapes{{4096, 4096, 4096}, {5000, 7000, 3000}, {4001, 4003, 4005}}
                                      : Shapes{{2048, 2048, 2048}, {1501, 1703, 1905}})
    add_product<T>("your own product", join(type, ", ", shape.m, " x ", shape.n, " x ", shape.k), shape,
                   example_product);
}

void add_steps() {
  constexpr const char* family = "your own product of 4096^3 floats, step by step";
  const Products shape{4096, 4096, 4096};
  add_product<float>(family, "1: from memory", shape,
                     [](const auto&... views) { kernels::product_by<kernels::FromMemory>(Exec(), views...); });
  add_product<float>(family, "2: tiles in scratch", shape,
                     [](const auto&... views) { kernels::product_by<kernels::FromScratch>(Exec(), views...); });
  add_product<float>(family, "3: a register tile", shape,
                     [](const auto&... views) { kernels::product_by<kernels::InRegisters>(Exec(), views...); });
  add_product<float>(family, "4: a pipeline", shape, example_product);
}

struct IsAttention {
  KOKKOS_FUNCTION bool operator()(Index sample) const {
    const int head = pick(sample, 0, q.extent_int(0));
    const int row = pick(sample, 1, q.extent_int(1));
    const int col = pick(sample, 2, q.extent_int(2));
    double sum = 0;
    double total = 0;
    for (int key = 0; key < k.extent_int(1); ++key) {
      double score = 0;
      for (int f = 0; f < q.extent_int(2); ++f)
        score += static_cast<double>(q(head, row, f)) * static_cast<double>(k(head, key, f));
      const double weight = std::exp(score / std::sqrt(static_cast<double>(q.extent(2))));
      total += weight;
      sum += weight * static_cast<double>(v(head, key, col));
    }
    return std::abs(static_cast<double>(out(head, row, col)) - sum / total) < 3e-4;
  }
  Dense<BrainHalf***> q, k, v, out;
};

/// Checks and times as the harness does. Its arguments are the heads, their length and their features.
constexpr const char* flash_attention = R"(
import statistics, sys, torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention as attend
q, k, v = (2 * torch.rand(3, 1, *map(int, sys.argv[1:]), device="cuda") - 1).bfloat16()
exact = attend(q[:, :1].float(), k[:, :1].float(), v[:, :1].float())
def seconds():
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    attend(q, k, v), start.record(), attend(q, k, v), stop.record(), stop.synchronize()
    return start.elapsed_time(stop) / 1e3
with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
    print("right", int((attend(q, k, v)[:, :1] - exact).abs().max() < 1e-3))
    print("runtime =", statistics.median([seconds() for _ in range(16)][5:]))
)";

template <int Features> void add_attention(int length) {
  constexpr int heads = 64;
  const char* const python = std::getenv("COBBLE_TORCH_PYTHON");
  const auto make = [=] {
    const auto random = [=](Index seed) { return random_view<BrainHalf***>(seed, heads, length, Features); };
    const IsAttention of{random(1), random(2), random(3), random(4)};
    const auto last = std::make_shared<Finished>();
    const std::string arguments = join("-c '", flash_attention, "' ", heads, ' ', length, ' ', Features);
    return Work{4.0 * heads * length * length * Features,
                poisoner(of.out),
                {{"cobble", [=] { kernels::attention<Features>(Exec(), of.q, of.k, of.v, of.out); },
                  [=] { return holds_for_all(512, of); }},
                 {"FlashAttention-2", [=] { *last = run_program(python, arguments); },
                  [=] { return last->printed("1"); }, 0, [=] { return last->reported_seconds(); }}}};
  };
  add_row("your own attention", join(heads, " heads of ", Features, " bf16, length ", length), "TFLOP/s",
          python != nullptr ? std::vector<std::string>{"FlashAttention-2"} : std::vector<std::string>{}, make,
          Portable::no);
}

struct IsNearest {
  [[nodiscard]] KOKKOS_FUNCTION float square(int point, int centre) const {
    float sum = 0;
    for (int k = 0; k < 64; ++k)
      sum += (points(point, k) - centres(centre, k)) * (points(point, k) - centres(centre, k));
    return sum;
  }

  KOKKOS_FUNCTION bool operator()(Index sample) const {
    const int point = pick(sample, 0, labels.extent_int(0));
    if (labels(point) < 0) return false;
    float least = square(point, 0);
    for (int centre = 1; centre < centres.extent_int(0); ++centre) least = std::fmin(least, square(point, centre));
    return square(point, labels(point)) < least + 1e-3F;
  }
  Dense<float**> points, centres;
  Buffer<int> labels;
};

#ifdef KOKKOS_ENABLE_CUDA
/// The peer's second pass, at the speed of memory: a lane group reads each row of products by wide loads.
struct BestOfRows {
  static constexpr int threads = 256;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const Index row = team.index() * team.groups() + team.group();
    kernels::Best best;
    COBBLE_UNROLL_BY(4)
    for (int col = 4 * team.lane(); col < products.extent_int(1); col += 4 * team.lanes) {
      const auto some = cobble::load_pack<4>(&products(row, col));
      const auto added = cobble::load_pack<4>(&bias(col));
      for (int n = 0; n < 4; ++n) best = best(best, {some[n] + added[n], col + n});
    }
    best = cobble::lane_reduce(team, best, best);
    if (team.lane() == 0) labels(row) = best.centre;
  }
  Dense<float**> products;
  Buffer<float> bias;
  Buffer<int> labels;
};

Variants nearest_by_cublas(const IsNearest& of) {
  const Products shape{of.points.extent_int(0), of.centres.extent_int(0), 64, false, true};
  const BestOfRows rows{Dense<float**>("products", of.points.extent(0), of.centres.extent(0)),
                        Buffer<float>("bias", of.centres.extent(0)), of.labels};
  Kokkos::parallel_for(
      "bias", Range(0, shape.n), KOKKOS_LAMBDA(Index c) {
        for (int k = 0; k < 64; ++k) rows.bias(c) -= of.centres(c, k) * of.centres(c, k) / 2;
      });
  Variants variants = cublaslt_matmuls(shape, of.points.data(), of.centres.data(), rows.products.data());
  variants.emplace_back([=] { blas_matmul(shape, of.points.data(), of.centres.data(), rows.products.data()); });
  for (auto& variant : variants)
    variant = [=, multiply = variant] {
      multiply();
      cobble::launch(Exec(), "row minimum", {.teams = shape.m / (BestOfRows::threads / 32)}, rows);
    };
  return variants;
}
#endif

Work nearest_work(Index points, Index centres) {
  const IsNearest of{random_view<float**>(1, points, 64), random_view<float**>(2, centres, 64),
                     Buffer<int>("labels", static_cast<std::size_t>(points))};
  const auto is_right = [=] { return holds_for_all(4096, of); };
  Work work{1,
            [=] { Kokkos::deep_copy(of.labels, -1); },
            {{"cobble", [=] { kernels::nearest(Exec(), of.points, of.centres, of.labels); }, is_right}}};
#ifdef KOKKOS_ENABLE_CUDA
  work.add_fastest("cuBLAS, then a row minimum", [=] { return nearest_by_cublas(of); }, is_right);
#endif
  return work;
}

template <int N> struct IsLaplacian {
  /// Component `axis` of G D u at a point.
  [[nodiscard]] KOKKOS_FUNCTION double flux(int axis, int e, int i, int j, int k) const {
    double slope[3] = {};
    for (int n = 0; n < N; ++n) {
      slope[0] += d(i, n) * u(e, n, j, k);
      slope[1] += d(j, n) * u(e, i, n, k);
      slope[2] += d(k, n) * u(e, i, j, n);
    }
    const int entry[3][3] = {{0, 1, 2}, {1, 3, 4}, {2, 4, 5}};
    double sum = 0;
    for (int other = 0; other < 3; ++other) sum += metric(e, entry[axis][other], i, j, k) * slope[other];
    return sum;
  }

  KOKKOS_FUNCTION bool operator()(Index sample) const {
    const int e = pick(sample, 0, u.extent_int(0));
    const int i = pick(sample, 1, N);
    const int j = pick(sample, 2, N);
    const int k = pick(sample, 3, N);
    double sum = 0;
    for (int n = 0; n < N; ++n)
      sum += d(n, i) * flux(0, e, n, j, k) + d(n, j) * flux(1, e, i, n, k) + d(n, k) * flux(2, e, i, j, n);
    return std::abs(w(e, i, j, k) - sum) < 1e-11;
  }

  kernels::Derivative<double, N> d;
  Dense<double*****> metric;
  Dense<double****> u, w;
};

template <int N> void add_spectral() {
  const auto make = [] {
    const Index elements = (Index{1} << (on_gpu ? 24 : 21)) / N / N / N;
    IsLaplacian<N> of{{},
                      random_view<double*****>(1, elements, 6, N, N, N),
                      random_view<double****>(2, elements, N, N, N),
                      random_view<double****>(3, elements, N, N, N)};
    for (int n = 0; n < N * N; ++n) of.d.at[n / N][n % N] = 2 * uniform(n) - 1;
    Work work{8 * static_cast<double>(of.metric.size() + 2 * of.u.size()),
              poisoner(of.w),
              {{"cobble", [=] { kernels::laplacian(Exec(), of.d, of.metric, of.u, of.w); },
                [=] { return holds_for_all(4096, of); }}}};
    work.add_copy_ceiling();
    return work;
  };
  add_row("your own spectral Laplacian", join("elements of ", N, " x ", N, " x ", N, " doubles"), "GB/s", {"copy"},
          make, Portable::no);
}

} // namespace

void add_kernel_rows() {
  add_products<float>("floats");
  add_products<double>("doubles");
  add_spectral<8>();
  if constexpr (on_gpu) {
    add_products<BrainHalf>("bf16");
    add_steps();
    add_attention<64>(4096);
    add_attention<128>(4096);
    add_attention<128>(3001);
    add_spectral<6>();
    add_spectral<10>();
    for (const Index centres : {1024, 100})
      add_row(
          "your own nearest centre", join("2^20 points of 64 floats, ", centres, " centres"), "ms",
          with_cuda_peers({}, {"cuBLAS, then a row minimum"}), [=] { return nearest_work(1 << 20, centres); },
          Portable::no);
  }
}

} // namespace bench
