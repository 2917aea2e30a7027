// Filters of any rank, type and boundary, with channels in either layout.

#include "support/data.hpp"
#include "support/loops.hpp"
#include "vendor/cupy.hpp"

#include <cobble/stencil.hpp>

#include <map>

namespace bench {
namespace {

using cobble::Boundary;
using cobble::detail::join;

template <class T> using Volume = Kokkos::View<T***, Kokkos::LayoutRight>;

/// Lower ranks have leading extents of 1.
struct FilterCase {
  std::array<int, 3> extents;
  std::array<int, 3> taps;
  Boundary boundary = Boundary::reflect;
  bool is_separable = false;
};

/// The loop over the taps for one output, which looks at the boundary only near it.
template <class T> struct TapLoop {
  using Total = cobble::detail::HoldingReal<T>;

  [[nodiscard]] KOKKOS_FUNCTION Total anywhere(int i, int j, int k) const {
    const auto source = [&](int axis, int at, int tap) {
      return cobble::detail::source_index(at + tap - weights.extent_int(axis) / 2, in.extent_int(axis), boundary,
                                          boundary);
    };
    Total sum = 0;
    for (int p = 0; p < weights.extent_int(0); ++p)
      for (int q = 0; q < weights.extent_int(1); ++q)
        for (int r = 0; r < weights.extent_int(2); ++r)
          if (const Index z = source(0, i, p), y = source(1, j, q), x = source(2, k, r); (z | y | x) >= 0)
            sum += weights(p, q, r) * static_cast<Total>(in(z, y, x));
    return sum;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_inner(int axis, int at) const {
    return at >= weights.extent_int(axis) / 2 && at + weights.extent_int(axis) / 2 < in.extent_int(axis);
  }

  /// The sums here are in range.
  KOKKOS_FUNCTION static T rounded(Total sum) { return static_cast<T>(std::integral<T> ? sum + Total{0.5} : sum); }

  KOKKOS_FUNCTION void operator()(int i, int j, int k) const {
    if (!is_inner(0, i) || !is_inner(1, j) || !is_inner(2, k)) {
      out(i, j, k) = rounded(anywhere(i, j, k));
      return;
    }
    Total sum = 0;
    for (int p = 0, z = i - weights.extent_int(0) / 2; p < weights.extent_int(0); ++p, ++z)
      for (int q = 0, y = j - weights.extent_int(1) / 2; q < weights.extent_int(1); ++q, ++y)
        for (int r = 0, x = k - weights.extent_int(2) / 2; r < weights.extent_int(2); ++r, ++x)
          sum += weights(p, q, r) * static_cast<Total>(in(z, y, x));
    out(i, j, k) = rounded(sum);
  }

  Volume<T> in;
  Volume<Total> weights;
  Volume<T> out;
  Boundary boundary;
};

/// On the host: each tap is added along a row, in a loop that the compiler vectorises.
template <class T> struct RowLoop {
  using Total = typename TapLoop<T>::Total;

  void operator()(Index row) const {
    const auto i = static_cast<int>(row / of.in.extent_int(1));
    const auto j = static_cast<int>(row % of.in.extent_int(1));
    const int radius = of.weights.extent_int(2) / 2;
    const int end = of.is_inner(0, i) && of.is_inner(1, j) ? std::max(of.in.extent_int(2) - radius, 0) : 0;
    for (int k = 0; k < std::min(radius, end); ++k) of(i, j, k);
    constexpr int most = 1024;
    for (int first = radius; first < end; first += most) add_taps<most>(i, j, first, std::min(most, end - first));
    for (int k = end; k < of.in.extent_int(2); ++k) of(i, j, k);
  }

  template <int Most> void add_taps(int i, int j, int first, int count) const {
    Total sums[Most];
    std::fill_n(sums, count, 0);
    for (int p = 0, z = i - of.weights.extent_int(0) / 2; p < of.weights.extent_int(0); ++p, ++z)
      for (int q = 0, y = j - of.weights.extent_int(1) / 2; q < of.weights.extent_int(1); ++q, ++y)
        for (int r = 0; r < of.weights.extent_int(2); ++r) {
          const T* const cells = &of.in(z, y, first + r - of.weights.extent_int(2) / 2);
          const Total weight = of.weights(p, q, r);
          for (int k = 0; k < count; ++k) sums[k] += weight * static_cast<Total>(cells[k]);
        }
    std::transform(sums, sums + count, &of.out(i, j, first), [](Total sum) { return TapLoop<T>::rounded(sum); });
  }

  TapLoop<T> of;
};

template <class T> struct IsFiltered {
  KOKKOS_FUNCTION bool operator()(Index sample) const {
    const auto pick = [&](int axis) { return static_cast<int>(uniform(3 * sample + axis) * of.out.extent_int(axis)); };
    const double error =
        static_cast<double>(of.out(pick(0), pick(1), pick(2))) - of.anywhere(pick(0), pick(1), pick(2));
    return std::abs(error) < (std::integral<T> ? 0.501 : 1e-4);
  }
  TapLoop<T> of;
};

template <class T> struct OuterProduct {
  KOKKOS_FUNCTION void operator()(int i, int j, int k) const {
    weights(i, j, k) = factors[0](i) * factors[1](j) * factors[2](k);
  }
  Volume<T> weights;
  Buffer<T> factors[3];
};

/// The weights are an outer product, and their sum is below 1.
template <class T> Work any_filter_work(const FilterCase& shape) {
  using Total = typename TapLoop<T>::Total;
  const auto volume = [](const auto& buffer, const std::array<int, 3>& extents) {
    return Volume<std::remove_pointer_t<decltype(buffer.data())>>(buffer.data(), extents[0], extents[1], extents[2]);
  };
  const Index cells = Index{shape.extents[0]} * shape.extents[1] * shape.extents[2];
  const auto in = random_buffer<T>(cells);
  const Buffer<T> out("out", in.size());
  const Buffer<Total> factors[] = {random_buffer<Total>(shape.taps[0], 0.5, 1),
                                   random_buffer<Total>(shape.taps[1], 0.5, 2),
                                   random_buffer<Total>(shape.taps[2], 0.5, 3)};
  for (const auto& factor : factors)
    Kokkos::parallel_for(
        "scale", Range(0, factor.extent_int(0)),
        KOKKOS_LAMBDA(Index i) { factor(i) /= static_cast<Total>(factor.size()); });
  const TapLoop<T> plain{volume(in, shape.extents),
                         Volume<Total>("weights", shape.taps[0], shape.taps[1], shape.taps[2]),
                         volume(out, shape.extents), shape.boundary};
  Loop<3>{LoopKind::flat, shape.taps}(OuterProduct<Total>{plain.weights, {factors[0], factors[1], factors[2]}});
  const auto is_right = [=, owner = in] { return holds_for_all(1 << 12, IsFiltered<T>{plain}); };

  Work work{2 * cobble::detail::bytes_in<T>(cells), poisoner(out), {}};
  work.add_cobble(
      [=](Path path) {
        const cobble::FilterOptions options{.path = path, .boundary = shape.boundary};
        if (!shape.is_separable) return cobble::correlate(Exec(), plain.in, plain.weights, plain.out, options);
        cobble::correlate(Exec(), plain.in, cobble::separable(factors[0], factors[1], factors[2]), plain.out, options);
      },
      is_right);
  work.add_copy_ceiling();
  Variants loops;
  for (const auto& loop : loops_over<3>(shape.extents))
    if (on_gpu || loop.kind == LoopKind::nested) loops.emplace_back([=] { loop(plain); });
  if constexpr (!on_gpu)
    loops.emplace_back([=] { Kokkos::parallel_for("rows", Range(0, cells / shape.extents[2]), RowLoop<T>{plain}); });
  work.add_fastest("Kokkos", [=] { return loops; }, is_right);
  return work;
}

template <class T> void add_filter(const char* family, const FilterCase& shape) {
  const auto listed = [&](const std::array<int, 3>& values) {
    std::string text;
    for (std::size_t axis = 0; axis < 3; ++axis)
      if (!text.empty() || shape.extents[axis] > 1) text += join(text.empty() ? "" : " x ", values[axis]);
    return text;
  };
  const std::map<Boundary, const char*> modes{{Boundary::reflect, "reflect"},
                                              {Boundary::mirror, "mirror"},
                                              {Boundary::nearest, "nearest"},
                                              {Boundary::wrap, "wrap"},
                                              {Boundary::constant, "constant"}};
  std::vector<std::string> peers{"copy"};
  if (!shape.is_separable) peers.emplace_back("Kokkos");
  const auto cupy = shape.is_separable
                        ? std::nullopt
                        : cupy_correlate(std::integral<T> ? "uint8"
                                         : sizeof(T) == 4 ? "float32"
                                                          : "float64",
                                         listed(shape.extents), listed(shape.taps), modes.at(shape.boundary));
  if (cupy) peers.push_back(cupy->name);
  const auto make = [=] {
    Work work = any_filter_work<T>(shape);
    if (cupy) work.contenders.push_back(*cupy);
    return work;
  };
  add_row(family,
          join(listed(shape.extents), ' ', type_name<T>(), " by ", listed(shape.taps),
               shape.is_separable ? ", separable, " : ", ", modes.at(shape.boundary)),
          "GB/s", peers, make, Portable::no);
}

void add_named_filters() {
  constexpr const char* family = "filters of other shapes and types";
  const int rows = on_gpu ? 4096 : 1080;
  const int cols = on_gpu ? 4096 : 1920;
  add_filter<float>(family, {{rows, cols, 3}, {5, 5, 1}});
  add_filter<float>(family, {{3, rows, cols}, {1, 5, 5}});
  const std::array image{1, 2 * rows, 2 * cols};
  for (const int taps : {3, 5}) add_filter<std::uint8_t>(family, {image, {1, taps, taps}});
  add_filter<float>(family, {{cols / 8, cols / 8, cols / 8}, {3, 3, 3}});
  for (const int taps : {5, 9, 25}) add_filter<float>(family, {image, {1, taps, taps}, Boundary::reflect, true});
  add_filter<float>(family, {image, {1, 1, 63}});
  if (!on_gpu)
    for (const int taps : {201, 2001}) add_filter<float>(family, {{1, 8192, 32}, {1, taps, 1}});
}

/// Channels take an axis, so volumes have one. No filter has more than 125 taps.
FilterCase drawn_filter(Draws& draws) {
  const auto rank = static_cast<std::size_t>(1 + draws.below(3));
  const int channels = rank == 3 ? 1 : static_cast<int>(1 + draws.below(4));
  const bool is_interleaved = channels > 1 && draws.below(2) == 1;
  const auto cells = static_cast<double>(draws.log_uniform(on_gpu ? 1 << 22 : 1 << 17, on_gpu ? 1 << 27 : 1 << 21));
  constexpr Boundary modes[] = {Boundary::reflect, Boundary::mirror, Boundary::nearest, Boundary::wrap,
                                Boundary::constant};
  FilterCase shape{{1, 1, 1}, {1, 1, 1}, modes[draws.below(5)]};
  const std::size_t end = is_interleaved ? 2 : 3;
  for (std::size_t axis = end - rank; axis < end; ++axis) {
    const double side = std::pow(cells / channels, 1.0 / static_cast<double>(rank));
    shape.extents[axis] = static_cast<int>(side * std::pow(2, 2 * draws.fraction() - 1));
    shape.taps[axis] = static_cast<int>(1 + 2 * draws.log_uniform(1, rank == 1 ? 31 : rank == 2 ? 5 : 2));
  }
  if (channels > 1) shape.extents[is_interleaved ? 2 : 2 - rank] = channels;
  return shape;
}

} // namespace

void add_filter_sweep_rows() {
  add_named_filters();
  Draws draws(sweep_seed);
  constexpr std::array by_type{add_filter<std::uint8_t>, add_filter<float>, add_filter<double>};
  for (std::size_t number = 0; number < (on_gpu ? 60 : 30); ++number)
    by_type[number % by_type.size()]("filter sweep", drawn_filter(draws));
}

} // namespace bench
