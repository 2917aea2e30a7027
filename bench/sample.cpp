#include "support/data.hpp"

#include <cobble/sample.hpp>

#include <cmath>

namespace bench {
namespace {

constexpr int table_size = 256;
constexpr int image_side = 4096;

/// A polynomial whose coefficients are a table's. With Spread, each lane starts at another of them.
template <class Table, bool Spread> struct Horner {
  [[nodiscard]] KOKKOS_FUNCTION float at(Index i) const {
    const int start = Spread ? static_cast<int>(i % 32) : 0;
    const auto x = static_cast<float>(i % 1000) * 1e-3F;
    float sum = 0;
    for (int n = 0; n < terms; ++n) sum = sum * x + table[start + n];
    return sum;
  }

  KOKKOS_FUNCTION void operator()(Index i) const { out(i) = at(i); }

  Table table;
  Buffer<float> out;
  int terms = table_size - 32;
};

template <bool Spread> Work constant_work() {
  using Carried = cobble::Constant<float, table_size>;
  constexpr Index size = 1 << 22;
  const Horner<Buffer<float>, Spread> plain{random_buffer<float>(table_size), Buffer<float>("out", size)};
  const Horner<Carried, Spread> carried{Carried(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), plain.table)),
                                        plain.out};
  const auto test = KOKKOS_LAMBDA(Index i) { return std::abs(plain.out(i) - plain.at(i)) < 1e-3F; };
  const auto is_right = [=] { return holds_for_all(size, test); };
  return {
      0,
      poisoner(plain.out),
      {{"cobble", [=] { Kokkos::parallel_for("constant", cobble::with_constants(Range(0, size)), carried); }, is_right},
       {"plain loads", [=] { Kokkos::parallel_for("plain", Range(0, size), plain); }, is_right}}};
}

enum class Order { coherent, rotated, random };

struct Places {
  KOKKOS_FUNCTION Kokkos::Array<float, 2> operator()(Index i, Index j) const {
    constexpr float middle = image_side / 2.0F;
    const float y = static_cast<float>(i) - middle;
    const float x = static_cast<float>(j) - middle;
    if (order == Order::coherent) return {middle + 0.7F * y, middle + 0.7F * x};
    if (order == Order::rotated) return {middle + 0.35F * y - 0.6F * x, middle + 0.6F * y + 0.35F * x};
    const Index number = 2 * (i * image_side + j);
    return {static_cast<float>(uniform(number) * (image_side - 2)),
            static_cast<float>(uniform(number + 1) * (image_side - 2))};
  }
  Order order;
};

/// The largest difference from interpolation in double, of values from 0 to 1.
double largest_error(const Buffer<float>& image, const Buffer<float>& out, Places places) {
  double largest = 0;
  Kokkos::parallel_reduce(
      "check", Range(0, image_side * image_side),
      KOKKOS_LAMBDA(Index n, double& most) {
        const auto at = places(n / image_side, n % image_side);
        const auto first = static_cast<Index>(at[0]) * image_side + static_cast<Index>(at[1]);
        const double down = at[0] - std::floor(at[0]);
        const double across = at[1] - std::floor(at[1]);
        const double exact = (1 - down) * ((1 - across) * image(first) + across * image(first + 1)) +
                             down * ((1 - across) * image(first + image_side) + across * image(first + image_side + 1));
        const double error = std::abs(out(n) - exact);
        most = cobble::Max{}(most, error < 1 ? error : 1);
      },
      Kokkos::Max<double>(largest));
  return largest;
}

Work texture_work(Order order, bool measures_error) {
  const Buffer<float> image = random_buffer<float>(image_side * image_side);
  const Buffer<float> out("out", image.size());
  const auto error = [=] { return largest_error(image, out, {order}); };
  Work work{0, poisoner(out), {}};
  const auto add = [&](const char* name, Path path, cobble::Filter filter) {
    const cobble::Texture texture(Exec(), as_matrix(image, image_side, image_side), {.path = path, .filter = filter});
    work.contenders.push_back(
        {name, [=] { cobble::resample(Exec(), texture, as_matrix(out, image_side, image_side), Places{order}); },
         [=] { return error() < 0.01; }});
    if (measures_error) work.contenders.back().own_figure = error;
  };
  add("cobble", Path::automatic, cobble::Filter::linear_fast);
  add("linear", Path::automatic, cobble::Filter::linear);
  add("plain loads", Path::portable, cobble::Filter::linear);
  return work;
}

} // namespace

void add_sample_rows() {
  if (!on_gpu) return;
  add_row("Constant", "one address in a warp", "us", {"plain loads"}, constant_work<false>, Portable::no);
  add_row("Constant", "32 addresses in a warp", "us", {"plain loads"}, constant_work<true>, Portable::no);
  for (const auto& [name, order] :
       std::vector{std::pair{"coherent", Order::coherent}, {"rotated", Order::rotated}, {"random", Order::random}})
    add_row(
        "resample by linear_fast", std::string("4096^2 floats, ") + name, "us", {"linear", "plain loads"},
        [places = order] { return texture_work(places, false); }, Portable::no);
  add_row(
      "resample by linear_fast: the largest error", "random values from 0 to 1", "ppm", {"linear", "plain loads"},
      [] { return texture_work(Order::random, true); }, Portable::no);
}

} // namespace bench
