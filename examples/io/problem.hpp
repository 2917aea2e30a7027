#pragma once

#include "io/commands.hpp"

#include <cobble/model/bounds/claims.hpp>
#include <cobble/model/pebble/dag.hpp>
#include <cobble/model/tuning/problems.hpp>

namespace io {

/// A problem of the command line, with its sizes.
class Problem {
public:
  static bool is_known(const std::string& name);

  explicit Problem(const Arguments& arguments);

  [[nodiscard]] model::Problem kind() const { return kind_; }
  [[nodiscard]] model::ConvolutionProblem convolution() const;
  [[nodiscard]] model::Dag dag() const;
  [[nodiscard]] double bound(Index fast_words) const;

  /// For a problem that has a `growth_claim`.
  [[nodiscard]] double growth(Index fast_words, Index block_words) const;

  /// A multiply-add counts as two, and any other vertex that does arithmetic as one.
  [[nodiscard]] double operations() const;

private:
  [[nodiscard]] model::StencilProblem stencil() const { return {sizes_, steps_, radius_}; }

  model::Problem kind_{};
  std::vector<Index> sizes_;
  Index steps_;
  Index radius_;
};

/// Ends the program as bad usage does.
[[noreturn]] void refuse_usage(const std::string& message);

} // namespace io
