#pragma once

// Complex products by the real kernels, as in Van Zee's 1m method. A and C are read as real matrices of twice as many
// columns, and each element of B is expanded to the 2 x 2 real matrix that multiplies as it does.

#include <cobble/gemm/cuda/operands.hpp>
#include <cobble/gemm/params.hpp>
#include <cobble/team/flat_loop.hpp>

#include <optional>

namespace cobble::detail {

template <class Real> using RealGemmParams = GemmParams<Real, PlusTimes, GemmOutput<Real, Real, Scale<Real>>>;

/// Writes the real form of each element, in the order of their memory: `Height` rows by two columns.
template <class Real, int Height> struct ExpandComplex {
  using Complex = Kokkos::complex<Real>;

  __device__ void operator()(Index item) const {
    const FastDivmod::Result in_line = length(item);
    const FastDivmod::Result in_matrix = lines(in_line.quotient);
    const Index i = by_rows ? in_matrix.remainder : in_line.remainder;
    const Index j = by_rows ? in_line.remainder : in_matrix.remainder;
    Complex value = from[in_matrix.quotient](i, j);
    if (scale != Complex(1)) value *= scale;
    const Matrix<Real> real = to[in_matrix.quotient];
    real(Height * i, 2 * j) = value.real();
    real(Height * i, 2 * j + 1) = value.imag();
    if constexpr (Height == 2) {
      real(2 * i + 1, 2 * j) = -value.imag();
      real(2 * i + 1, 2 * j + 1) = value.real();
    }
  }

  Matrices<const Complex> from;
  Matrices<Real> to;
  Complex scale;
  bool by_rows;
  FastDivmod length{by_rows ? from.cols() : from.rows()};
  FastDivmod lines{by_rows ? from.rows() : from.cols()};
};

/// For matrices with rows of stride 1.
template <class Real, class Complex> Matrices<Real> as_real(const Matrices<Complex>& matrices) {
  return {{reinterpret_cast<Real*>(matrices.first.data),
           {matrices.rows(), 2 * matrices.cols()},
           {2 * matrices.first.stride[0], 1}},
          2 * matrices.step};
}

template <class Params> Declined declines_real_form(const Params& params) {
  constexpr Index least_rows = 32;
  constexpr Index least_terms = 1 << 22;
  if (params.out.finish.beta.imag() != 0) return "beta is not real";
  if (!runs_along_rows(params.out.c)) return "the output has no stride of 1";
  if (params.m() < least_rows || real(params.batches * params.m()) * real(params.n() * params.k()) < least_terms)
    return "the product is too small to repay expanding B";
  return nullptr;
}

/// Calls `multiply` with the same products in real numbers.
template <class Params, class Multiply>
void with_real_form(const Kokkos::Cuda& exec, const Params& params, Multiply multiply) {
  using Complex = typename Params::Factor;
  using Real = typename Complex::value_type;
  std::optional<Workspace<Real, Kokkos::Cuda>> memory[2];
  Index packing_bytes = 0;
  const auto expanded = [&]<int Height>(const Matrices<const Complex>& from, Complex scale) -> Matrices<const Real> {
    const Index count = from.step == 0 ? 1 : params.batches;
    const Index rows = Height * from.rows();
    const Index cols = 2 * from.cols();
    const bool by_rows = is_row_major(from.first);
    Real* const data = memory[Height - 1].emplace(exec, count * rows * cols).data();
    const Matrices<Real> to{{data, {rows, cols}, {by_rows ? cols : 1, by_rows ? 1 : rows}},
                            from.step == 0 ? 0 : rows * cols};
    for_each_item(exec, "cobble::gemm::expand", count * from.first.size(),
                  ExpandComplex<Real, Height>{from, to, scale, by_rows});
    packing_bytes += (1 + Height) * bytes_of<Complex> * count * from.first.size();
    return {{data, {rows, cols}, {to.first.stride[0], to.first.stride[1]}}, to.step};
  };
  const Scale<Complex> finish = params.out.finish;
  const bool has_real_alpha = finish.alpha.imag() == 0;
  RealGemmParams<Real> real_params {
    runs_along_rows(params.a) ? as_real<const Real>(params.a) : expanded.template operator()<1>(params.a, 1),
    expanded.template operator()<2>(params.b, has_real_alpha ? Complex(1) : finish.alpha),
    params.batches,
    {},
    {as_real<Real>(params.out.c), {has_real_alpha ? finish.alpha.real() : 1, finish.beta.real()}}
  };
  real_params.packing_bytes = packing_bytes;
  multiply(real_params);
}

} // namespace cobble::detail
