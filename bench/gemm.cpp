#include "support/products.hpp"

namespace bench {
namespace {

template <class T> void add_squares(const char* type) {
  for (const Index n : on_gpu ? std::vector<Index>{4096, 8192} : std::vector<Index>{2048}) {
    for (int layouts = 0; layouts < 4; ++layouts) {
      const Products shape{n, n, n, layouts / 2 == 1, layouts % 2 == 1};
      const bool shows_all = n == 4096 && (std::same_as<T, float> || layouts == 0);
      std::vector<std::string> peers = libraries_for<T>();
      if (std::same_as<T, float> && n == 4096 && layouts == 0) peers.emplace_back("Kokkos");
      add_row(
          join("matmul of ", type), join(n, "^3, ", layouts_of(shape)), "TFLOP/s", peers,
          [=] { return matmul_work<T>(shape, Measure::flops, Precision::full); },
          shows_all ? Portable::yes : Portable::no);
    }
  }
}

/// In half of them every extent is a multiple of 8, which cuBLAS's best kernels for halves need.
template <class T> void add_random_shapes(const char* type) {
  for (Index seed = 0; seed < 30; ++seed) {
    const auto extent = [&](Index axis) {
      const auto any = 200 + static_cast<Index>(5801 * uniform(4 * seed + axis + 1000));
      return seed % 2 == 0 ? any / 8 * 8 : any;
    };
    const Products shape{extent(0), extent(1), extent(2), seed / 2 % 2 == 1, seed / 4 % 2 == 1};
    add_row(
        join("matmul of ", type, " in random shapes"),
        join(shape.m, " x ", shape.n, " x ", shape.k, ", ", layouts_of(shape)), "TFLOP/s", libraries_for<T>(),
        [=] { return matmul_work<T>(shape, Measure::flops, Precision::full); }, Portable::no);
  }
}

void add_precisions() {
  for (const auto& [name, precision] : std::vector{std::pair{"split", Precision::split}, {"tf32", Precision::tf32}}) {
    for (const Products& shape : std::vector{Products{4096, 4096, 512}, {4096, 4096, 4096}, {8192, 8192, 8192}}) {
      const std::string label = join(name, ", ", shape.m, " x ", shape.n, " x ", shape.k);
      add_row(
          "matmul of floats on tensor cores, beside full precision", label, "TFLOP/s", libraries_for<float>(),
          [=, asked = precision] { return matmul_work<float>(shape, Measure::flops, asked); }, Portable::no);
      add_row(
          "matmul of floats on tensor cores: the error", label, "ppm", libraries_for<float>(),
          [=, asked = precision] { return matmul_work<float>(shape, Measure::error, asked); }, Portable::no);
    }
  }
}

template <class T> void add_small_outputs(const char* type) {
  std::vector<std::string> peers = libraries_for<T>();
  peers.emplace_back("copy");
  const auto add = [&](const std::string& label, const Products& shape) {
    add_row(
        "matmul with small outputs", label, "GB/s", peers,
        [=] { return matmul_work<T>(shape, Measure::bytes, Precision::full); }, Portable::no);
  };
  for (const Index n : {8, 16, 32})
    add(join("batch of ", n, " x ", n, " ", type), {n, n, n, false, false, (1 << 25) / n / n});
  for (const Products& shape : std::vector{Products{16, 16, 1 << 22, true, false}, {16, 16, 1 << 22, false, true}})
    add(join("16 x 16 x 2^22 ", type, ", ", layouts_of(shape)), shape);
}

template <class T> void add_shapes(const char* family, Measure measure, const std::vector<Products>& shapes) {
  std::vector<std::string> peers = peers_of_products<T>();
  if (measure == Measure::bytes) peers.emplace_back("copy");
  for (Products shape : shapes) {
    if (on_gpu && std::integral<T>) // cuBLAS takes no others.
      for (Index* extent : {&shape.m, &shape.n, &shape.k}) *extent = cobble::detail::round_up(*extent, 4);
    add_row(
        family, described<T>(shape),
        measure == Measure::bytes ? "GB/s"
        : on_gpu                  ? "TFLOP/s"
                                  : "GFLOP/s",
        peers, [=] { return matmul_work<T>(shape, measure, Precision::full); }, Portable::no);
  }
}

void add_thin_products() {
  constexpr const char* family = "thin products";
  const Index side = on_gpu ? 16384 : 4096;
  add_shapes<float>(family, Measure::bytes,
                    {{side, 1, side}, {1, side, side}, {8, side / 2, side / 2}, {side * side / 64, 8, 8}});
  add_shapes<double>(family, Measure::bytes, {{side / 2, 32, side / 2}});
  if constexpr (on_gpu)
    for (const Index rows : {1, 4, 16})
      add_shapes<cobble::detail::BrainHalf>(family, Measure::bytes, {{rows, 14336, 4096, false, true}});
}

void add_batches() {
  constexpr const char* family = "batches of small products";
  const Index elements = on_gpu ? 1 << 25 : 1 << 21;
  for (const Index n : {3, 5, 12, 17, 24, 27, 31})
    add_shapes<float>(family, Measure::bytes, {{n, n, n, false, false, elements / n / n}});
  add_shapes<double>(family, Measure::bytes, {{8, 64, 8, false, false, elements / 512}});
}

/// Checks one element of each row.
struct IsShortest {
  KOKKOS_FUNCTION bool operator()(Index i) const {
    const Index j = 7 * i % of.shape.n;
    float least = of.a(0, i, 0) + of.b(0, 0, j);
    for (Index k = 1; k < of.shape.k; ++k) least = cobble::detail::smaller(least, of.a(0, i, k) + of.b(0, k, j));
    return of.c(0, i, j) == least;
  }
  Operands<float> of;
};

Work shortest_paths_work(Index n) {
  const Operands<float> of({n, n, n});
  Work work{static_cast<double>(2 * n * n * n), poisoner(of.memory), {}};
  work.add_cobble([=](Path path) { cobble::matmul(Exec(), of.a, of.b, of.c, cobble::MinPlus{}, {.path = path}); },
                  [=] { return holds_for_all(n, IsShortest{of}); });
  work.contenders.push_back(
      {"matmul", [=] { cobble::matmul(Exec(), of.a, of.b, of.c); }, [=] { return of.error() < 1e-5; }});
  return work;
}

void add_other_types() {
  constexpr const char* family = "products of other sizes and types";
  const std::vector<Products> cubes{{256, 256, 256}, {512, 512, 512}, {1024, 1024, 1024}};
  add_shapes<float>(family, Measure::flops, cubes);
  add_shapes<double>(family, Measure::flops, cubes);
  if constexpr (on_gpu) add_shapes<cobble::detail::BrainHalf>(family, Measure::flops, cubes);
  const Index n = on_gpu ? 4096 : 512;
  add_shapes<Kokkos::complex<float>>(family, Measure::flops, {{n, n, n}});
  add_shapes<Kokkos::complex<double>>(family, Measure::flops, {{n, n, n}});
  add_shapes<std::int8_t>(family, Measure::flops, {{n, n, n, false, true}});
  add_row(
      "min-plus products", join(n, "^3 floats"), "TFLOP/s", {"matmul"}, [=] { return shortest_paths_work(n); },
      Portable::no);
}

/// A quarter are batches, of as many products as leave the work no more than that of the largest single one.
void add_sweep() {
  Draws draws(sweep_seed);
  const Index longest = on_gpu ? 16384 : 1024;
  for (int number = 0; number < (on_gpu ? 200 : 100); ++number) {
    Products shape{draws.log_uniform(1, longest), draws.log_uniform(1, longest), draws.log_uniform(1, longest),
                   draws.below(2) == 1, draws.below(2) == 1};
    const Index elements = shape.m * shape.k + shape.k * shape.n + shape.m * shape.n;
    if (draws.below(4) == 0) shape.batches = draws.log_uniform(1, std::max<Index>(longest * longest / elements, 1));
    constexpr std::array by_type{add_shapes<float>,
                                 add_shapes<double>,
                                 add_shapes<Kokkos::complex<float>>,
                                 add_shapes<Kokkos::complex<double>>,
                                 add_shapes<std::int8_t>,
                                 add_shapes<cobble::detail::BrainHalf>};
    by_type[static_cast<std::size_t>(draws.below(std::ssize(by_type)))]("product sweep", Measure::flops, {shape});
  }
}

} // namespace

void add_gemm_rows() {
  add_thin_products();
  add_batches();
  add_other_types();
  add_sweep();
  add_squares<float>("floats");
  add_squares<double>("doubles");
  if constexpr (on_gpu) {
    add_squares<cobble::detail::BrainHalf>("bf16");
    add_squares<cobble::detail::Half>("halves");
    add_random_shapes<float>("floats");
    add_random_shapes<cobble::detail::BrainHalf>("bf16");
    add_precisions();
    add_small_outputs<double>("doubles");
    add_small_outputs<float>("floats");
  }
}

} // namespace bench
