#include "vendor/cub.hpp"

#include <cobble/reduce.hpp>

#include <cmath>

namespace bench {
namespace {

template <class T, class Total> struct AddUp {
  KOKKOS_FUNCTION void operator()(Index i, Total& total) const { total += x(i); }
  Buffer<T> x;
};

template <class T> Work sum_work(Index size) {
  const auto x = random_buffer<T>(size);
  const Kokkos::View<T> result("result");
  double expected = 0;
  Kokkos::parallel_reduce("reference", Range(0, size), AddUp<T, double>{x}, expected);
  const auto is_within = [=](double error) {
    return [=] { return std::abs(value_of(result) / expected - 1) < error; };
  };

  Work work{static_cast<double>(size) * sizeof(T), poisoner(result), {}};
  work.add_cobble([=](Path path) { cobble::sum(Exec(), x, result, {.path = path}); }, is_within(1e-6));
  // A host thread's single float stops growing at 2^24, so Kokkos's sum is only held to be a number there.
  work.contenders.push_back({"Kokkos", [=] { Kokkos::parallel_reduce("sum", Range(0, size), AddUp<T, T>{x}, result); },
                             is_within(on_gpu ? 1e-3 : 1)});
#ifdef COBBLE_BENCH_WITH_CUB
  work.contenders.push_back({cub_name, cub_sum(x, result.data()), is_within(1e-3)});
#endif
  return work;
}

Work argmax_work(Index size) {
  const auto x = random_buffer<float>(size);
  const Index place = size / 3;
  Kokkos::deep_copy(Kokkos::subview(x, place), 2.0F);
  using Found = cobble::Located<float>;
  const Kokkos::View<Found> result("result");
  const auto is_right = [=] { return value_of(result).value == 2 && value_of(result).index == place; };

  Work work{4 * static_cast<double>(size), [=] { Kokkos::deep_copy(result, Found{0, -1}); }, {}};
  work.add_cobble([=](Path path) { cobble::argmax(Exec(), x, result, {.path = path}); }, is_right);
#ifdef KOKKOS_ENABLE_CUDA
  work.contenders.push_back({cub_name, cub_argmax(x, &result.data()->value, &result.data()->index), is_right});
#endif
  return work;
}

/// The second half of the terms is the first's negative, but for one pair, so the true sum is known.
template <class T> Buffer<T> cancelling_terms(Index size, double decades) {
  const Buffer<T> x("x", static_cast<std::size_t>(size));
  Kokkos::parallel_for(
      "fill", Range(0, size / 2), KOKKOS_LAMBDA(Index i) {
        x(i) = static_cast<T>(uniform(i) * std::pow(10.0, decades * (uniform(size + i) - 0.5)));
        x(size / 2 + i) = -x(i);
        if (i == 0) x(0) = x(size / 2) = T{0.125};
      });
  return x;
}

template <class T> Work exact_work(Index size, double decades) {
  const auto x = cancelling_terms<T>(size, decades);
  const Kokkos::View<T> result("result");
  Work work{static_cast<double>(size) * sizeof(T), poisoner(result), {}};
  work.add_cobble([=](Path path) { cobble::exact_sum(Exec(), x, result, {.path = path}); },
                  [=] { return value_of(result) == T{0.25}; });
  work.contenders.push_back(
      {"sum", [=] { cobble::sum(Exec(), x, result); }, [=] { return std::isfinite(value_of(result)); }});
  return work;
}

/// The update of conjugate gradients, on a cube with one layer of ghost cells.
struct UpdateResidual {
  using Cube = Kokkos::View<double***, Kokkos::LayoutRight>;

  KOKKOS_FUNCTION double operator()(Index i, Index j, Index k) const {
    x(i, j, k) += 0.5 * p(i, j, k);
    const double residual = r(i, j, k) -= 0.5 * q(i, j, k);
    return residual * residual;
  }
  KOKKOS_FUNCTION void operator()(unsigned n, double& squares) const {
    squares += (*this)(1 + n / side / side, 1 + n / side % side, 1 + n % side);
  }

  unsigned side;
  Cube x, p, r, q;
};

Work update_work(unsigned side) {
  const auto cube = [&] { return UpdateResidual::Cube("cube", side + 2, side + 2, side + 2); };
  const UpdateResidual update{side, cube(), cube(), cube(), cube()};
  const auto flat = [](const UpdateResidual::Cube& cells) { return Buffer<double>(cells.data(), cells.size()); };
  const auto noise = random_buffer<double>(static_cast<Index>(update.x.size()));
  const Kokkos::View<double> squares("squares");
  const unsigned cells = side * side * side;
  // From these, each residual becomes half of a number that is uniform up to 1.
  const auto reset = [=] {
    for (const auto& field : {update.x, update.p, update.r, update.q}) Kokkos::deep_copy(flat(field), noise);
    Kokkos::deep_copy(squares, 0);
  };
  const auto is_right = [=] { return std::abs(12 * value_of(squares) / cells - 1) < 3e-3; };
  Work work{48.0 * cells, reset, {}};
  work.add_cobble(
      [=](Path path) {
        cobble::reduce_each_index(Exec(), cobble::interior(update.r, 1), cobble::Sum{}, update, squares,
                                  {.path = path});
      },
      is_right);
  work.add_copy_ceiling();
  work.contenders.push_back(
      {"Kokkos",
       [=] {
         Kokkos::parallel_reduce("update", Kokkos::RangePolicy<Kokkos::IndexType<unsigned>>(0, cells), update, squares);
       },
       is_right});
  return work;
}

} // namespace

void add_reduce_rows() {
  const auto peers = with_cub({"Kokkos"});
  for (const int exponent : on_gpu ? std::vector{26, 28, 30} : std::vector{22, 26}) {
    add_row("sum", power_of_two(exponent) + " floats", "GB/s", peers,
            [=] { return sum_work<float>(Index{1} << exponent); });
    add_row("sum", power_of_two(exponent) + " doubles", "GB/s", peers,
            [=] { return sum_work<double>(Index{1} << exponent); });
  }
  add_row("sum", "123456789 floats", "GB/s", peers, [] { return sum_work<float>(123456789); });
  for (const int exponent : {16, 18, 20, 22})
    add_row("small sums, back to back", power_of_two(exponent) + " floats", "us", peers,
            [=] { return sum_work<float>(Index{1} << exponent); });
  for (const int exponent : on_gpu ? std::vector{26, 28, 30} : std::vector{26})
    add_row("argmax", power_of_two(exponent) + " floats", "GB/s", with_cuda_peers({}, {"CUB"}),
            [=] { return argmax_work(Index{1} << exponent); });

  for (const unsigned side : on_gpu ? std::vector{512U, 200U} : std::vector{200U})
    add_row("reduce_each_index", cobble::detail::join("a solver's update of ", side, "^3 doubles"), "GB/s",
            {"copy", "Kokkos"}, [=] { return update_work(side); });

  const int exponent = on_gpu ? 28 : 24;
  for (const double decades : {0, 30}) {
    const std::string spread = decades == 0 ? ", uniform" : ", over 30 decades";
    add_row("exact_sum", power_of_two(exponent) + " floats" + spread, "GB/s", {"sum"},
            [=] { return exact_work<float>(Index{1} << exponent, decades); });
    add_row("exact_sum", power_of_two(exponent) + " doubles" + spread, "GB/s", {"sum"},
            [=] { return exact_work<double>(Index{1} << exponent, decades); });
  }
}

} // namespace bench
