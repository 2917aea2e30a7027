#pragma once

// Large complex products by the real kernels, which have larger tiles, as in Van Zee's 1m method. A and C are read as
// real matrices of twice as many columns, and each element of B is expanded to the 2 x 2 real matrix that multiplies as
// it does.

#include <cobble/gemm/operands.hpp>
#include <cobble/gemm/params.hpp>
#include <cobble/team/flat_loop.hpp>

namespace cobble::detail {

/// Complex products with no epilogue.
template <class Params>
concept HasRealForm =
    is_complex<typename Params::Factor> && std::same_as<decltype(Params::out.finish), Scale<typename Params::Factor>>;

template <class Real> using RealGemmParams = GemmParams<Real, PlusTimes, GemmOutput<Real, Real, Scale<Real>>>;

/// Writes the real form of each element, in the order of their memory.
template <class Real> struct ExpandComplex {
  using Complex = Kokkos::complex<Real>;

  __device__ void operator()(Index item) const {
    const FastDivmod::Result in_line = length(item);
    const FastDivmod::Result in_matrix = lines(in_line.quotient);
    const Index i = by_rows ? in_matrix.remainder : in_line.remainder;
    const Index j = by_rows ? in_line.remainder : in_matrix.remainder;
    Complex value = from[in_matrix.quotient](i, j);
    if (scale != Complex(1)) value *= scale;
    const Matrix<Real> real = to[in_matrix.quotient];
    real(2 * i, 2 * j) = value.real();
    real(2 * i, 2 * j + 1) = value.imag();
    real(2 * i + 1, 2 * j) = -value.imag();
    real(2 * i + 1, 2 * j + 1) = value.real();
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

/// Only many rows repay expanding B.
template <class Params> bool suits_real_form(const Params& params) {
  return params.out.finish.beta.imag() == 0 && runs_along_rows(params.a) && runs_along_rows(params.out.c) &&
         params.m() >= 2048 && params.n() >= 512 && params.k() >= 128 && params.k() >> 26 == 0 && params.n() >> 29 == 0;
}

/// Calls `multiply` with the same products in real numbers.
template <class Params, class Multiply>
void with_real_form(const Kokkos::Cuda& exec, const Params& params, Multiply multiply) {
  using Complex = typename Params::Factor;
  using Real = typename Complex::value_type;
  const Scale<Complex> finish = params.out.finish;
  const bool has_real_alpha = finish.alpha.imag() == 0;
  const Index elements = (params.b.step == 0 ? 1 : params.batches) * params.b.first.size();
  const Index rows = 2 * params.k();
  const Index cols = 2 * params.n();
  const bool by_rows = is_row_major(params.b.first);
  const Workspace<Real, Kokkos::Cuda> memory(exec, 4 * elements);
  const Matrices<Real> b{{memory.data(), {rows, cols}, {by_rows ? cols : 1, by_rows ? 1 : rows}},
                         params.b.step == 0 ? 0 : rows * cols};
  for_each_item(exec, "cobble::gemm::expand", elements,
                ExpandComplex<Real>{params.b, b, has_real_alpha ? Complex(1) : finish.alpha, by_rows});
  RealGemmParams<Real> real_params{
      as_real<const Real>(params.a),
      {{b.first.data, {rows, cols}, {b.first.stride[0], b.first.stride[1]}}, b.step},
      params.batches,
      {},
      {as_real<Real>(params.out.c), {has_real_alpha ? finish.alpha.real() : 1, finish.beta.real()}}};
  real_params.packing_bytes = 3 * bytes_of<Complex> * elements;
  multiply(real_params);
}

} // namespace cobble::detail
