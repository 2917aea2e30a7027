#pragma once

// One call of each family, on inputs whose answers are known.

#include <cobble/cobble.hpp>

#include <string>
#include <vector>

namespace test {

using Exec = Kokkos::DefaultExecutionSpace;
using cobble::Index;

struct Spread {
  KOKKOS_FUNCTION float operator()(const cobble::Window<float, 2>& u) const { return (u(-1, 0) + u(1, 0)) / 2; }
};

struct Halve {
  KOKKOS_FUNCTION Kokkos::Array<float, 2> operator()(Index i, Index j) const {
    return {static_cast<float>(i) / 2, static_cast<float>(j) / 2};
  }
};

/// A chain of calls from a matrix that holds one value. Several of them need temporary memory.
class Workload {
  using Matrix = Kokkos::View<float**>;
  static constexpr int rows = 24;
  static constexpr int cols = 2001;

public:
  explicit Workload(float value) : value_(value), texture_(Exec(), filled(value)) {
    Kokkos::deep_copy(taps_, 1.0F);
    Kokkos::fence();
  }

  /// None of these calls waits.
  void start(const Exec& exec, cobble::Path path) const {
    cobble::resample(exec, texture_, a_, Halve{});
    cobble::stencil(exec, a_, b_, Spread{}, {.path = path, .steps = 20});
    cobble::correlate(exec, b_, cobble::separable(taps_, taps_), a_, {.path = path});
    const Kokkos::View<float*> cells(a_.data(), a_.size());
    cobble::sort(exec, cells, {.path = path});
    cobble::scan(exec, cells, cobble::Max{}, cells, {.path = path});
    cobble::transpose(exec, a_, turned_, {.path = path});
    cobble::matmul(exec, a_, turned_, product_, {.path = path});
    cobble::reduce_axis(exec, product_, 0, cobble::Max{}, largest_, {.path = path});
    cobble::sum(exec, largest_, total_, {.path = path});
  }

  /// Whether the last start gave the right total. It spoils that for the next.
  [[nodiscard]] bool was_right(const Exec& exec) const {
    const float total = cobble::sum(exec, total_);
    Kokkos::deep_copy(exec, total_, -1.0F);
    return total == (4 * value_) * (4 * value_) * cols * rows;
  }

private:
  static Matrix filled(float value) {
    Matrix image("image", rows, cols);
    Kokkos::deep_copy(image, value);
    return image;
  }

  float value_;
  cobble::Texture<Exec, float, 2> texture_;
  Kokkos::View<float*> taps_{"taps", 2};
  Matrix a_{"a", rows, cols};
  Matrix b_{"b", rows, cols};
  Matrix turned_{"turned", cols, rows};
  Matrix product_{"product", rows, rows};
  Kokkos::View<float*> largest_{"largest", rows};
  Kokkos::View<float> total_{"total"};
};

/// Counts by three kinds of kernel in a complete graph of `n` vertices. It is static, so each file has its own calls.
static inline bool mines_rightly(const Exec& exec, int n) {
  namespace cg = cobble::graph;
  const Kokkos::View<int*> from(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "from"),
                                static_cast<std::size_t>(n * n));
  const Kokkos::View<int*> to(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "to"), from.size());
  cobble::for_each_index(
      exec, from, KOKKOS_LAMBDA(Index i) {
        from(i) = static_cast<int>(i / n);
        to(i) = static_cast<int>(i % n);
      });
  const auto graph = cg::from_edges(exec, from, to);
  const int triples = n * (n - 1) * (n - 2);
  return cg::count(exec, graph, cg::Pattern::parse("triangle")) == triples / 6 &&
         cg::count(exec, graph, cg::Pattern::parse("4-clique")) == triples * (n - 3) / 24 &&
         cg::count(exec, graph, cg::Pattern::parse("4-cycle")) == triples * (n - 3) / 8;
}

/// The same work, compiled in another file.
bool other_file_is_right();

} // namespace test
