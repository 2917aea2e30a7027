#pragma once

// What each bound and each order of growth says, assumes and rests on.

#include <optional>

namespace cobble::model {

/// The problems that have a lower bound.
enum class Problem { matmul, matvec, convolution, transpose, reduction, fft, stencil, sort, snake };

/// A lower bound in words, with what it assumes and who proved it.
struct Claim {
  const char* formula = "";     ///< The least traffic.
  const char* assumptions = ""; ///< What it holds for.
  const char* source = "";      ///< Where it is proved.
};

/// Of the problem's function in bounds.hpp. Each also assumes that inputs start, and outputs end, in slow memory.
constexpr Claim bound_claim(Problem problem) {
  constexpr const char* by_stretches =
      "Hong and Kung's method, with the constants derived in cobble/model/bounds/lower_bounds.hpp";
  constexpr const char* compulsory = "each input is loaded, and each output stored";
  switch (problem) {
  case Problem::matmul:
    return {"max(mk + kn + mn, 2mnk/sqrt(S) - 2S)", "the classical mnk multiply-adds, in any order",
            "Smith, Lowery, Langou and van de Geijn, arXiv 1702.02017"};
  case Problem::matvec:
    return {"mn + max(m + n, mn/2S - 2S)", "mn multiply-adds, in any order", by_stretches};
  case Problem::convolution:
    return {"max(outputs + max(inputs + weights, W/S - S), 2W/sqrt(taps S) - 2S)",
            "the direct sum of W multiply-adds, not an FFT or Winograd's", by_stretches};
  case Problem::transpose:
    return {"2mn", "out of place; a single word can move", compulsory};
  case Problem::reduction:
    return {"n + 1", "the result depends on every input", compulsory};
  case Problem::fft:
    return {"n + max(n, n log2(n) / 2 log2(2S) - S)", "the radix-2 butterfly; its twiddle factors are free",
            by_stretches};
  case Problem::stencil:
    return {"N + max(N, 2r d W / ((d + 1)^(1 + 1/d) S^(1/d)) - dS)",
            "N cells in d dimensions; every step is computed, from at least the star of radius r; W counts the updates "
            "that the boundary has not reached",
            by_stretches};
  case Problem::sort:
    return {"n + max(n, n(n - 1) / (4S - 2) - S)", "the odd-even transposition network, not sorting in general",
            by_stretches};
  case Problem::snake:
    return {"2m + (n - 2) max(m - S, 0)", "the mesh of m rows and n columns", by_stretches};
  }
  return {};
}

/// Of the problem's function in growth.hpp, if it has one.
constexpr std::optional<Claim> growth_claim(Problem problem) {
  constexpr const char* hong_kung = "Hong and Kung, I/O complexity: the red-blue pebble game, STOC 1981";
  switch (problem) {
  case Problem::matmul:
    return Claim{"mnk / sqrt(S)", "the classical algorithm, on matrices far larger than S", hong_kung};
  case Problem::fft:
    return Claim{"n log(n) / log(S)", "the butterfly, on far more than S points", hong_kung};
  case Problem::stencil:
    return Claim{"NT / S^(1/d)", "far more than S cells and S^(1/d) steps", hong_kung};
  case Problem::sort:
    return Claim{"n^2 / S", "the odd-even transposition network, on far more than S items", hong_kung};
  case Problem::snake:
    return Claim{"mn if S < m, and otherwise m", "S is not close to m", hong_kung};
  case Problem::transpose:
    return Claim{"mn log(min(S, 1 + min(m, n), 1 + mn/B)) / log(1 + S/B)", "words move only in blocks of B",
                 "Aggarwal and Vitter, The input/output complexity of sorting and related problems, CACM 1988"};
  default:
    return std::nullopt;
  }
}

} // namespace cobble::model
