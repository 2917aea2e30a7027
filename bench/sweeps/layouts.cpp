// Reductions and permutations of any type, of whole views and of subviews.

#include "support/data.hpp"

#include <cobble/layout.hpp>
#include <cobble/reduce.hpp>

#include <array>
#include <numeric>

namespace bench {
namespace {

using cobble::detail::join;
using Four = std::array<Index, 4>;

enum class Job { sum, dot, axis_sum, permute };

/// x is row-major. The other operand of `dot`, and the output of `permute`, has x's axes in `order`.
struct LayoutCase {
  Job job = Job::sum;
  std::vector<Index> extents;
  std::vector<std::size_t> order = {};
  Index ghosts = 0; ///< The cells at each end of x's last two axes that its view leaves out.
  std::size_t axis = 0;
};

/// Four loops, the slowest first, and their steps in x and in the other view. Lower ranks have extents of 1 after the
/// first.
struct LoopNest {
  [[nodiscard]] KOKKOS_FUNCTION cobble::detail::Offsets operator[](Index n) const {
    cobble::detail::Offsets at;
    for (int i = 3; i >= 0; n /= extent[i--]) at = at + n % extent[i] * cobble::detail::Offsets{x[i], y[i]};
    return at;
  }

  template <class Row> void for_each_row(Index i, Row row) const {
    for (Index j = 0; j < extent[1]; ++j)
      for (Index k = 0; k < extent[2]; ++k) row(i * x[0] + j * x[1] + k * x[2], i * y[0] + j * y[1] + k * y[2]);
  }

  [[nodiscard]] LoopNest in_order(const std::array<std::size_t, 4>& order) const {
    LoopNest turned = *this;
    for (std::size_t i = 0; i < 4; ++i) {
      turned.extent[i] = extent[order[i]];
      turned.x[i] = x[order[i]];
      turned.y[i] = y[order[i]];
    }
    return turned;
  }

  Index extent[4] = {1, 1, 1, 1};
  Index x[4] = {};
  Index y[4] = {};
};

template <class T>
Kokkos::View<T****, Kokkos::LayoutStride> view_of(T* data, const Index* extent, const Index* stride) {
  Kokkos::LayoutStride layout;
  std::copy_n(extent, 4, layout.dimension);
  std::copy_n(stride, 4, layout.stride);
  return Kokkos::View<T****, Kokkos::LayoutStride>(data, layout);
}

template <class T> struct Arrays {
  using Total = cobble::detail::Widened<T>;

  explicit Arrays(const LayoutCase& shape) : axis(static_cast<int>(place(shape, shape.axis))) {
    const std::size_t rank = shape.extents.size();
    Index span = 1;
    for (std::size_t i = rank; i-- > 0; span *= shape.extents[i] + (i + 2 >= rank ? 2 * shape.ghosts : 0)) {
      nest.extent[place(shape, i)] = shape.extents[i];
      nest.x[place(shape, i)] = span;
      first += i + 2 >= rank ? shape.ghosts * span : 0;
      size *= shape.extents[i];
    }
    Index others = 1;
    for (std::size_t i = rank; i-- > 0;) {
      const std::size_t loop = order[place(shape, i)] = place(shape, shape.order.empty() ? i : shape.order[i]);
      if (shape.job == Job::axis_sum && i == shape.axis) continue;
      nest.y[loop] = others;
      others *= nest.extent[loop];
    }
    x = random_buffer<T>(span);
    y = random_buffer<T>(shape.job == Job::dot || shape.job == Job::permute ? size : 0, 0, 1);
    sums = Buffer<Total>("sums", static_cast<std::size_t>(shape.job == Job::axis_sum ? others : 1));
  }

  static std::size_t place(const LayoutCase& shape, std::size_t i) { return i == 0 ? 0 : i + 4 - shape.extents.size(); }

  [[nodiscard]] KOKKOS_FUNCTION const T& x_at(Index offset) const { return x.data()[first + offset]; }
  [[nodiscard]] auto x_view() const { return view_of(x.data() + first, nest.extent, nest.x); }
  [[nodiscard]] auto y_view() const { return view_of(y.data(), nest.extent, nest.y); }

  LoopNest nest;
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  int axis;
  Index first = 0;
  Index size = 1;
  Buffer<T> x;
  Buffer<T> y;
  Buffer<Total> sums;
};

template <class T> KOKKOS_FUNCTION bool is_near(const T& found, double expected, double tolerance) {
  return std::abs(exactly(found).real() - expected) <= tolerance * std::abs(expected);
}

/// The real part of a sum or a dot product.
template <class T> struct AddRealParts {
  KOKKOS_FUNCTION void operator()(Index n, double& sum) const {
    const auto at = of.nest[n];
    sum +=
        (of.y.size() > 0 ? Kokkos::conj(exactly(of.x_at(at.x))) * exactly(of.y(at.y)) : exactly(of.x_at(at.x))).real();
  }
  Arrays<T> of;
};

/// Checks a scattered output of a permutation, or of a sum along an axis.
template <class T> struct IsRightAt {
  KOKKOS_FUNCTION bool operator()(Index sample) const {
    LoopNest outputs = of.nest;
    const Index terms = of.y.size() > 0 ? 1 : of.nest.extent[of.axis];
    outputs.extent[of.axis] /= terms;
    const auto at = outputs[static_cast<Index>(uniform(sample) * static_cast<double>(of.size)) / terms];
    if (of.y.size() > 0) return of.y(at.y) == of.x_at(at.x);
    double sum = 0;
    for (Index k = 0; k < terms; ++k) sum += exactly(of.x_at(at.x + k * of.nest.x[of.axis])).real();
    return is_near(of.sums(at.y), sum, tolerance);
  }
  Arrays<T> of;
  double tolerance;
};

template <class T> T conjugate(const T& value) {
  if constexpr (cobble::detail::is_complex<T>) return Kokkos::conj(value);
  return value;
}

/// On the host: nested loops in the order of the output if it is permuted, and else in that of x.
template <class T> void run_plain_loops(Job job, const Arrays<T>& of) {
  using Total = typename Arrays<T>::Total;
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  if (job == Job::permute) order = of.order;
  if (job == Job::axis_sum && of.axis == 0 && cobble::Traits<Exec>::device(Exec()).units > 1)
    order = {2, 1, 0, 3}; // No two threads share a sum.
  const LoopNest nest = of.nest.in_order(order);
  const T* const x = &of.x_at(0);
  T* const y = of.y.data();
  Total* const sums = of.sums.data();
  const Index length = nest.extent[3];
  const auto row_sum = [=](Index in_x, Index in_y) {
    Total sum{};
    if (job == Job::dot) {
      for (Index i = 0; i < length; ++i)
        sum += conjugate(static_cast<Total>(x[in_x + i])) * static_cast<Total>(y[in_y + i * nest.y[3]]);
    } else {
      for (Index i = 0; i < length; ++i) sum += static_cast<Total>(x[in_x + i]);
    }
    return sum;
  };
  const auto for_each_row = [&](auto row) {
    Kokkos::parallel_for("loops", Range(0, nest.extent[0]), [=](Index i) { nest.for_each_row(i, row); });
  };
  if (job == Job::permute) {
    for_each_row([=](Index in_x, Index in_y) {
      if (nest.x[3] == 1) return void(std::copy_n(x + in_x, length, y + in_y));
      for (Index i = 0; i < length; ++i) y[in_y + i] = x[in_x + i * nest.x[3]];
    });
  } else if (job == Job::axis_sum && of.axis == 3) {
    for_each_row([=](Index in_x, Index in_y) { sums[in_y] = row_sum(in_x, 0); });
  } else if (job == Job::axis_sum) {
    Kokkos::deep_copy(of.sums, Total{});
    for_each_row([=](Index in_x, Index in_y) {
      for (Index i = 0; i < length; ++i) sums[in_y + i] += static_cast<Total>(x[in_x + i]);
    });
  } else {
    const auto add = [=](Index i, Total& sum) {
      nest.for_each_row(i, [&](Index in_x, Index in_y) { sum += row_sum(in_x, in_y); });
    };
    Kokkos::parallel_reduce("loops", Range(0, nest.extent[0]), add, *sums);
  }
}

template <class T> void run_cobble(Job job, const Arrays<T>& of, Path path) {
  const auto total = Kokkos::subview(of.sums, 0);
  if (job == Job::sum) return cobble::sum(Exec(), of.x_view(), total, {.path = path});
  if (job == Job::dot) return cobble::dot(Exec(), of.x_view(), of.y_view(), total, {.path = path});
  if (job == Job::permute) return cobble::copy(Exec(), of.x_view(), of.y_view(), {.path = path});
  Kokkos::LayoutStride kept;
  for (int i = 0; i < 3; ++i) {
    kept.dimension[i] = static_cast<std::size_t>(of.nest.extent[i < of.axis ? i : i + 1]);
    kept.stride[i] = static_cast<std::size_t>(of.nest.y[i < of.axis ? i : i + 1]);
  }
  const Kokkos::View<typename Arrays<T>::Total***, Kokkos::LayoutStride> out(of.sums.data(), kept);
  cobble::reduce_axis(Exec(), of.x_view(), of.axis, cobble::Sum{}, out, {.path = path});
}

template <class T> Work layout_work(const LayoutCase& shape) {
  using cobble::detail::bytes_in;
  const Arrays<T> of(shape);
  const Job job = shape.job;
  const bool is_whole = job == Job::sum || job == Job::dot;
  double expected = 0;
  if (is_whole) Kokkos::parallel_reduce("reference", Range(0, of.size), AddRealParts<T>{of}, expected);
  const auto is_within = [=](double tolerance) {
    return [=] {
      return is_whole ? is_near(value_of<typename Arrays<T>::Total>(Kokkos::subview(of.sums, 0)), expected, tolerance)
                      : holds_for_all(job == Job::permute ? 1 << 16 : 16, IsRightAt<T>{of, tolerance});
    };
  };
  Work work{bytes_in<T>(of.size + std::ssize(of.y)) + bytes_in<typename Arrays<T>::Total>(std::ssize(of.sums)),
            job == Job::permute ? poisoner(of.y) : poisoner(of.sums),
            {}};
  work.add_cobble([=](Path path) { run_cobble(job, of, path); }, is_within(1e-5));
  work.add_copy_ceiling();
  // A running sum of floats drifts.
  if constexpr (!on_gpu) work.contenders.push_back({"plain loops", [=] { run_plain_loops(job, of); }, is_within(0.1)});
  return work;
}

template <class T> void add_case(const char* family, const LayoutCase& shape) {
  constexpr const char* jobs[] = {"sum", "dot", "sum", "permutation"};
  std::string label = join(jobs[static_cast<int>(shape.job)], " of ",
                           cobble::detail::listed(shape.extents.data(), static_cast<int>(shape.extents.size()), " x "),
                           ' ', type_name<T>());
  if (shape.job == Job::axis_sum) label += join(" along axis ", shape.axis);
  if (!shape.order.empty()) label += shape.job == Job::dot ? " with axes " : " to axes ";
  for (const std::size_t axis : shape.order) label += std::to_string(axis);
  if (shape.ghosts > 0) label += join(", within a border of ", shape.ghosts);
  add_row(
      family, label, "GB/s",
      on_gpu ? std::vector<std::string>{"copy"} : std::vector<std::string>{"copy", "plain loops"},
      [=] { return layout_work<T>(shape); }, Portable::no);
}

using Short = std::conditional_t<on_gpu, cobble::detail::BrainHalf, std::int16_t>;

void add_named_cases() {
  constexpr const char* family = "reductions and layouts of other shapes and types";
  const Index side = on_gpu ? 16384 : 2048;
  add_case<Short>(family, {.job = Job::sum, .extents = {side, side}, .ghosts = 1});
  add_case<std::uint8_t>(family, {.job = Job::sum, .extents = {2 * side, side}, .ghosts = 1});
  add_case<float>(family, {Job::dot, {side, side}, {1, 0}});
  add_case<float>(family, {.job = Job::axis_sum, .extents = {on_gpu ? 640 : 20, 641, 642}, .axis = 2});
  add_case<float>(family, {.job = Job::axis_sum, .extents = {on_gpu ? 50'000'000 : 2'000'000, 5}, .axis = 1});
  add_case<std::uint8_t>(family, {Job::permute, {2 * side, side}, {1, 0}});
  add_case<std::uint8_t>(family, {Job::permute, {side, side, 3}, {2, 0, 1}});
  add_case<std::uint8_t>(family, {Job::permute, {3, side, side}, {1, 2, 0}});
  add_case<Short>(family, {Job::permute, {on_gpu ? 32 : 2, on_gpu ? 4096 : 1024, 32, 128}, {0, 2, 1, 3}});
}

/// The extents share the elements at random, so many are tiny.
template <class T> void add_drawn_case(Draws& draws) {
  LayoutCase shape{static_cast<Job>(std::min<Index>(draws.below(5), 3)), {}};
  const Index rank = 2 + draws.below(3);
  Index left = (on_gpu ? 300 << 20 : 16 << 20) / cobble::detail::bytes_of<T>;
  for (Index i = 1; i < rank; ++i) {
    shape.extents.push_back(draws.log_uniform(2, left >> (rank - i)));
    left /= shape.extents.back();
  }
  shape.extents.push_back(left);
  const auto shuffle = [&](auto& values) {
    for (Index i = 1; i < rank; ++i) std::iter_swap(values.begin() + i, values.begin() + draws.below(i + 1));
  };
  shuffle(shape.extents);
  if (shape.job == Job::dot || shape.job == Job::permute) {
    shape.order.resize(shape.extents.size());
    std::iota(shape.order.begin(), shape.order.end(), 0);
    while (std::is_sorted(shape.order.begin(), shape.order.end())) shuffle(shape.order);
  }
  shape.axis = static_cast<std::size_t>(draws.below(rank));
  // No kernel could skip a border that fills most of a sector.
  if ((shape.job == Job::sum || draws.below(3) == 0) && std::min(shape.extents.back(), shape.extents.end()[-2]) >= 16)
    shape.ghosts = 1 + draws.below(2);
  add_case<T>("sweep of reductions and permutations", shape);
}

} // namespace

void add_layout_sweep_rows() {
  add_named_cases();
  Draws draws(sweep_seed);
  constexpr std::array by_type{add_drawn_case<std::uint8_t>, add_drawn_case<Short>, add_drawn_case<float>,
                               add_drawn_case<double>, add_drawn_case<Kokkos::complex<double>>};
  for (std::size_t number = 0; number < (on_gpu ? 100 : 60); ++number) by_type[number % by_type.size()](draws);
}

} // namespace bench
