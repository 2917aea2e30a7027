#pragma once

#include <array>
#include <cstddef>

namespace cobble::model {

/// A kind of arithmetic with a peak rate of its own: on the ordinary units, or on the tensor (or matrix) cores.
enum class Arithmetic { f64, f32, f16, tensor_f64, tensor_f32, tensor_tf32, tensor_f16, tensor_bf16, tensor_i8 };

/// Each kind of arithmetic, in order.
inline constexpr std::array all_arithmetic{Arithmetic::f64,        Arithmetic::f32,         Arithmetic::f16,
                                           Arithmetic::tensor_f64, Arithmetic::tensor_f32,  Arithmetic::tensor_tf32,
                                           Arithmetic::tensor_f16, Arithmetic::tensor_bf16, Arithmetic::tensor_i8};

/// A name such as `tensor-f16`.
constexpr const char* name_of(Arithmetic kind) {
  constexpr const char* names[] = {"f64",         "f32",        "f16",         "tensor-f64", "tensor-f32",
                                   "tensor-tf32", "tensor-f16", "tensor-bf16", "tensor-i8"};
  return names[static_cast<int>(kind)];
}

/// Dense operations a second, with a multiply-add as two. 0 is arithmetic that the device lacks, or an unknown rate.
struct Roofs {
  std::array<double, all_arithmetic.size()> rates = {}; ///< In the order of `all_arithmetic`.

  /// The rate of one kind.
  constexpr double& operator[](Arithmetic kind) { return rates[static_cast<std::size_t>(kind)]; }
  /// The same, to read.
  constexpr double operator[](Arithmetic kind) const { return rates[static_cast<std::size_t>(kind)]; }
};

} // namespace cobble::model

namespace cobble::detail {

/// Operations a cycle on one unit, in the order of Arithmetic.
namespace per_cycle {
inline constexpr model::Roofs sm_75{{4, 128, 256, 0, 0, 0, 1024, 0, 2048}};
inline constexpr model::Roofs sm_80{{64, 128, 512, 128, 0, 1024, 2048, 2048, 4096}};
inline constexpr model::Roofs sm_90{{128, 256, 512, 256, 0, 2048, 4096, 4096, 8192}};
inline constexpr model::Roofs gfx90a{{128, 256, 256, 256, 256, 0, 1024, 1024, 1024}};
inline constexpr model::Roofs gfx942{{128, 256, 256, 256, 256, 1024, 2048, 2048, 4096}};
inline constexpr model::Roofs xe_hpc{{256, 256, 512, 0, 0, 2048, 4096, 4096, 8192}};
} // namespace per_cycle

constexpr model::Roofs roofs_at(model::Roofs of_one_unit, int units, double hertz) {
  for (double& rate : of_one_unit.rates) rate *= units * hertz;
  return of_one_unit;
}

} // namespace cobble::detail
