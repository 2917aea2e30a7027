#include "io/problem.hpp"

#include "support/arguments.hpp"

#include <cobble/model/bounds/growth.hpp>
#include <cobble/model/bounds/lower_bounds.hpp>
#include <cobble/model/pebble/dags.hpp>

#include <map>

namespace io {
namespace {

using Kind = model::Problem;

struct Form {
  Kind kind;
  std::size_t least_sizes;
  std::size_t most_sizes;
  const char* sizes;
};

const std::map<std::string, Form>& forms() {
  static const std::map<std::string, Form> all{
      {"matmul", {Kind::matmul, 3, 3, "M N K"}},
      {"matvec", {Kind::matvec, 2, 2, "M N"}},
      {"convolution", {Kind::convolution, 4, 6, "ROWS COLS FILTER-ROWS FILTER-COLS [CHANNELS FILTERS]"}},
      {"transpose", {Kind::transpose, 2, 2, "M N"}},
      {"reduction", {Kind::reduction, 1, 1, "N"}},
      {"fft", {Kind::fft, 1, 1, "N"}},
      {"stencil", {Kind::stencil, 1, 8, "EXTENT..."}},
      {"sort", {Kind::sort, 1, 1, "N"}},
      {"snake", {Kind::snake, 2, 2, "ROWS COLS"}}};
  return all;
}

} // namespace

void refuse_usage(const std::string& message) {
  std::cerr << message << "\nRun with --help for more information.\n";
  throw program::Exit{2};
}

bool Problem::is_known(const std::string& name) { return forms().contains(name); }

Problem::Problem(const Arguments& arguments)
    : sizes_(arguments.sizes), steps_(arguments.steps), radius_(arguments.radius) {
  if (!is_known(arguments.problem)) {
    std::string names;
    for (const auto& [name, form] : forms()) (names += ' ') += name;
    refuse_usage("There is no problem '" + arguments.problem + "'; there are" + names);
  }
  const Form& form = forms().at(arguments.problem);
  if (sizes_.size() < form.least_sizes || sizes_.size() > form.most_sizes)
    refuse_usage(arguments.problem + " takes the sizes " + form.sizes);
  kind_ = form.kind;
  if (kind_ != Kind::stencil && (steps_ != 1 || radius_ != 1)) refuse_usage("Only a stencil has --steps and --radius");
  if (kind_ == Kind::convolution) sizes_.resize(6, 1);
}

model::ConvolutionProblem Problem::convolution() const {
  return {sizes_[0], sizes_[1], sizes_[2], sizes_[3], sizes_[4], sizes_[5]};
}

model::Dag Problem::dag() const {
  switch (kind_) {
  case Kind::matmul:
    return model::matmul_dag(sizes_[0], sizes_[1], sizes_[2]);
  case Kind::matvec:
    return model::matvec_dag(sizes_[0], sizes_[1]);
  case Kind::convolution:
    return model::convolution_dag(convolution());
  case Kind::transpose:
    return model::transpose_dag(sizes_[0], sizes_[1]);
  case Kind::reduction:
    return model::reduction_dag(sizes_[0]);
  case Kind::fft:
    return model::fft_dag(sizes_[0]);
  case Kind::stencil:
    return model::stencil_dag(stencil());
  case Kind::sort:
    return model::sort_dag(sizes_[0]);
  default:
    return model::snake_dag(sizes_[0], sizes_[1]);
  }
}

double Problem::bound(Index fast_words) const {
  switch (kind_) {
  case Kind::matmul:
    return model::matmul_bound(sizes_[0], sizes_[1], sizes_[2], fast_words);
  case Kind::matvec:
    return model::matvec_bound(sizes_[0], sizes_[1], fast_words);
  case Kind::convolution:
    return model::convolution_bound(convolution(), fast_words);
  case Kind::transpose:
    return model::transpose_bound(sizes_[0], sizes_[1]);
  case Kind::reduction:
    return model::reduction_bound(sizes_[0]);
  case Kind::fft:
    return model::fft_bound(sizes_[0], fast_words);
  case Kind::stencil:
    return model::stencil_bound(stencil(), fast_words);
  case Kind::sort:
    return model::sort_bound(sizes_[0], fast_words);
  default:
    return model::snake_bound(sizes_[0], sizes_[1], fast_words);
  }
}

double Problem::growth(Index fast_words, Index block_words) const {
  switch (kind_) {
  case Kind::matmul:
    return model::growth::matmul(sizes_[0], sizes_[1], sizes_[2], fast_words);
  case Kind::transpose:
    return model::growth::transpose(sizes_[0], sizes_[1], fast_words, block_words);
  case Kind::fft:
    return model::growth::fft(sizes_[0], fast_words);
  case Kind::stencil:
    return model::growth::stencil(stencil(), fast_words);
  case Kind::sort:
    return model::growth::sort(sizes_[0], fast_words);
  default:
    return model::growth::snake(sizes_[0], sizes_[1], fast_words);
  }
}

double Problem::operations() const {
  double volume = 1;
  for (const Index size : sizes_) volume *= static_cast<double>(size);
  switch (kind_) {
  case Kind::transpose:
    return 0;
  case Kind::reduction:
    return std::max(volume - 1, 0.0);
  case Kind::fft:
    return volume * std::log2(volume);
  case Kind::stencil:
    return 2 * volume * static_cast<double>(steps_) *
           (1 + 2 * static_cast<double>(radius_) * static_cast<double>(sizes_.size()));
  case Kind::sort:
    return volume * (volume - 1);
  case Kind::snake:
    return volume - static_cast<double>(sizes_[0]);
  default:
    return 2 * volume;
  }
}

} // namespace io
