#include "support/sequences.hpp"
#include "vendor/cub.hpp"

#include <cobble/scan.hpp>

#include <numeric>

namespace bench {
namespace {

constexpr int scanned_bits = on_gpu ? 28 : 24;
constexpr Index scanned_size = Index{1} << scanned_bits;

/// Whether `out` has the sums of `x` that start anew at each multiple of `length`, along steps of `stride`.
template <class T> bool sums_are_right(const Buffer<T>& x, const Buffer<T>& out, Index length, Index stride = 1) {
  const auto terms = downloaded(x);
  const auto found = downloaded(out);
  std::vector<double> sums(static_cast<std::size_t>(stride));
  for (std::size_t i = 0; i < terms.size(); ++i) {
    double& sum = sums[i % sums.size()];
    sum = (static_cast<Index>(i) / stride % length == 0 ? 0 : sum) + static_cast<double>(terms[i]);
    if (!(std::abs(static_cast<double>(found[i]) - sum) <= (std::same_as<T, float> ? 1e-3 : 1e-11) * sum)) return false;
  }
  return true;
}

template <class T> Work scan_work(Index size) {
  const auto x = std::integral<T> ? random_integers<T>(size, 8) : random_buffer<T>(size);
  const Buffer<T> out("out", x.size());
  const auto is_right = [=] { return sums_are_right(x, out, size); };
  Work work{2 * static_cast<double>(size) * sizeof(T), spoiler(out), {}};
  work.add_cobble([=](Path path) { cobble::scan(Exec(), x, cobble::Sum{}, out, {.path = path}); }, is_right);
  work.add_copy_ceiling();
#ifdef COBBLE_BENCH_WITH_CUB
  work.contenders.push_back({cub_name, cub_scan(x, out), is_right});
#else
  work.contenders.push_back({"std", [=] { std::partial_sum(x.data(), x.data() + size, out.data()); }, is_right});
#endif
  return work;
}

Work axis_scan_work(Index cols, int axis) {
  const Index rows = scanned_size / cols;
  const auto x = random_buffer<float>(scanned_size);
  const Buffer<float> out("out", x.size());
  Work work{8 * static_cast<double>(scanned_size), spoiler(out), {}};
  work.add_cobble(
      [=](Path path) {
        cobble::scan_axis(Exec(), as_matrix(x, rows, cols), axis, cobble::Sum{}, as_matrix(out, rows, cols),
                          {.path = path});
      },
      [=] { return axis == 0 ? sums_are_right(x, out, rows, cols) : sums_are_right(x, out, cols); });
  work.add_copy_ceiling();
  return work;
}

Work segmented_scan_work(Index length) {
  const auto x = random_buffer<float>(scanned_size);
  const auto offsets = offsets_covering(scanned_size, [=](Index /*segment*/) { return length; });
  const Buffer<float> out("out", x.size());
  Work work{static_cast<double>(8 * x.size() + 8 * offsets.size()), spoiler(out), {}};
  work.add_cobble(
      [=](Path path) {
        cobble::segmented_scan(Exec(), x, offsets, cobble::Sum{}, out, {.path = path, .check = false});
      },
      [=] { return sums_are_right(x, out, length); });
  work.add_copy_ceiling();
  return work;
}

enum class Selection { select, partition, unique, reduce_by_key };

/// Of zeros and ones, so that each call keeps half.
Work selection_work(Selection kind) {
  const auto x = random_integers<int>(scanned_size, 2);
  const Buffer<int> out("out", x.size());
  const Buffer<int> sums("sums", kind == Selection::reduce_by_key ? x.size() : 0);
  const Kokkos::View<Index> count("count");
  const auto by_library = [=](const int* first, int* to) {
    const int* const end = first + scanned_size;
    if (kind >= Selection::unique) return std::unique_copy(first, end, to) - to;
    int* const rest = std::copy_if(first, end, to, IsEven{});
    if (kind == Selection::partition) std::remove_copy_if(first, end, rest, IsEven{});
    return rest - to;
  };
  std::vector<int> all(x.size());
  const Index kept = by_library(downloaded(x).data(), all.data());
  all.resize(static_cast<std::size_t>(kind == Selection::partition ? scanned_size : kept));
  const auto is_right = [=, expected = uploaded(all)] {
    const auto ones = [](const auto& part) { return cobble::sum(Exec(), part); };
    return value_of(count) == kept && starts_with(out, expected) &&
           (sums.size() == 0 || ones(Kokkos::subview(sums, std::pair<Index, Index>(0, kept))) == ones(x));
  };

  Work work{4 * static_cast<double>(x.size() + all.size()) * (sums.size() > 0 ? 2 : 1), spoiler(out), {}};
  work.add_cobble(
      [=](Path path) {
        if (kind == Selection::select) return cobble::select(Exec(), x, IsEven{}, out, count, {.path = path});
        if (kind == Selection::partition) return cobble::partition(Exec(), x, IsEven{}, out, count, {.path = path});
        if (kind == Selection::unique) return cobble::unique(Exec(), x, out, count, {.path = path});
        cobble::reduce_by_key(Exec(), x, x, cobble::Sum{}, out, sums, count, {.path = path});
      },
      is_right);
#ifdef COBBLE_BENCH_WITH_CUB
  work.contenders.push_back({cub_name,
                             kind == Selection::select      ? cub_select_even(x, out, count.data())
                             : kind == Selection::partition ? cub_partition_even(x, out, count.data())
                             : kind == Selection::unique    ? cub_unique(x, out, count.data())
                                                            : cub_sum_by_key(x, x, out, sums, count.data()),
                             is_right});
#else
  work.contenders.push_back({"std", [=] { count() = by_library(x.data(), out.data()); }, is_right});
#endif
  return work;
}

} // namespace

void add_scan_rows() {
  const std::string size = power_of_two(scanned_bits);
  const auto peers = with_library_peer({"copy"});
  add_row("scan", size + " ints", "GB/s", peers, [] { return scan_work<int>(scanned_size); }, Portable::no);
  add_row(
      "scan", size + " floats", "GB/s", with_cub({"copy"}), [] { return scan_work<float>(scanned_size); },
      Portable::no);
  add_row("scan", size + " doubles", "GB/s", peers, [] { return scan_work<double>(scanned_size); }, Portable::no);
  for (const int bits : {10, 15, 20})
    add_row(
        "small scans", power_of_two(bits) + " ints", "us", with_library_peer({}),
        [=] { return scan_work<int>(Index{1} << bits); }, Portable::no);
  for (const Index cols : {Index{1} << scanned_bits / 2, Index{16}})
    for (const int axis : {0, 1})
      add_row(
          "scans of lines", cobble::detail::join(scanned_size / cols, " x ", cols, " floats, axis ", axis), "GB/s",
          {"copy"}, [=] { return axis_scan_work(cols, axis); }, Portable::no);
  for (const Index length : {8, 100, 4096})
    add_row(
        "scans of lines", "segments of " + std::to_string(length), "GB/s", {"copy"},
        [=] { return segmented_scan_work(length); }, Portable::no);

  const auto add = [&](const std::string& name, Selection kind, const std::vector<std::string>& others) {
    add_row(
        "selections", name + " of " + size + " ints", "GB/s", others, [=] { return selection_work(kind); },
        Portable::no);
  };
  add("select", Selection::select, with_library_peer({}));
  add("partition", Selection::partition, with_library_peer({}));
  add("unique", Selection::unique, with_library_peer({}));
  add("reduce_by_key", Selection::reduce_by_key, with_cub({}));
}

} // namespace bench
