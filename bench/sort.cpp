#include "support/sequences.hpp"
#include "support/stopwatch.hpp"
#include "vendor/cub.hpp"

#include <cobble/sort.hpp>

#include <numeric>

namespace bench {
namespace {

constexpr int sorted_bits = on_gpu ? 26 : 24;

/// A sort destroys its input, so each call is timed alone, after `restore`.
Contender timed_alone(const std::string& name, const std::function<void()>& restore, const std::function<void()>& sort,
                      const std::function<bool()>& is_right) {
  const auto run = [=] {
    restore();
    sort();
  };
  const auto median = [=] {
    std::vector<double> seconds;
    for (const Kokkos::Timer timer; seconds.size() < 101 && timer.seconds() < 1;) {
      restore();
      seconds.push_back(seconds_of(sort));
    }
    std::sort(seconds.begin(), seconds.end());
    return seconds[seconds.size() / 2];
  };
  return {.name = name, .run = run, .is_right = is_right, .own_figure = median};
}

template <class Key> void sort_each(Key* keys, const std::vector<Index>& offsets) {
  for (std::size_t i = 1; i < offsets.size(); ++i) std::sort(keys + offsets[i - 1], keys + offsets[i]);
}

template <class Key> bool lead_to(const Buffer<int>& positions, const Buffer<Key>& input, const Buffer<Key>& sorted) {
  return holds_for_all(
      static_cast<Index>(positions.size()), KOKKOS_LAMBDA(Index i) { return input(positions(i)) == sorted(i); });
}

/// The values are the keys' positions.
template <class Key> Work sort_work(Index size, bool with_values, const Length& length = {}) {
  const auto input = random_integers<Key>(size);
  const Buffer<Key> keys("keys", input.size());
  std::vector<int> numbers(with_values ? input.size() : 0);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto positions = uploaded(numbers);
  const Buffer<int> values("values", positions.size());
  const auto offsets = length ? offsets_covering(size, length) : uploaded<Index>({0, size});
  auto sorted = downloaded(input);
  sort_each(sorted.data(), downloaded(offsets));

  const auto is_right = [=, expected = uploaded(sorted)] {
    return starts_with(keys, expected) && lead_to(values, input, keys);
  };
  const auto restore = [=] {
    Kokkos::deep_copy(Exec(), keys, input);
    Kokkos::deep_copy(Exec(), values, positions);
  };
  const auto sort = [=] {
    if constexpr (std::same_as<Key, int>) {
      if (length) return cobble::segmented_sort(Exec(), keys, offsets, {.check = false});
    }
    with_values ? cobble::sort_by_key(Exec(), keys, values) : cobble::sort(Exec(), keys);
  };
  Work work{static_cast<double>(size), spoiler(keys), {timed_alone("cobble", restore, sort, is_right)}};
#ifdef COBBLE_BENCH_WITH_CUB
  std::function<void()> by_cub = cub_sort(input, positions, keys, values);
  if constexpr (std::same_as<Key, int>) {
    if (length) by_cub = cub_segmented_sort(input, offsets, keys);
  }
  work.contenders.push_back(timed_alone(cub_name, restore, by_cub, is_right));
#else
  work.contenders.push_back(
      timed_alone("std", restore, [=, ends = downloaded(offsets)] { sort_each(keys.data(), ends); }, is_right));
#endif
  return work;
}

/// CUB is given the positions, and leaves the sorted keys too.
Work argsort_work(Index size) {
  const auto input = random_integers<int>(size);
  auto sorted = downloaded(input);
  std::sort(sorted.begin(), sorted.end());
  const Buffer<int> order("order", input.size());
  const auto is_right = [=, expected = uploaded(sorted)] { return lead_to(order, input, expected); };
  Work work{static_cast<double>(size), [=] { Kokkos::deep_copy(order, 0); }, {}};
  work.contenders.push_back({"cobble", [=] { cobble::argsort(Exec(), input, order); }, is_right});
#ifdef COBBLE_BENCH_WITH_CUB
  std::iota(sorted.begin(), sorted.end(), 0);
  work.contenders.push_back(
      {cub_name, cub_sort(input, uploaded(sorted), Buffer<int>("keys", input.size()), order), is_right});
#endif
  return work;
}

struct CountByAtomics {
  KOKKOS_FUNCTION void operator()(Index i) const { Kokkos::atomic_add(&counts(x(i)), 1); }

  Buffer<int> x;
  Buffer<int> counts;
};

Work histogram_work(Index size, Index bins, bool all_equal) {
  const auto x = random_integers<int>(size, all_equal ? 1 : bins);
  const Buffer<int> counts("counts", static_cast<std::size_t>(bins));
  std::vector<int> counted(counts.size());
  for (const int bin : downloaded(x)) ++counted[static_cast<std::size_t>(bin)];
  const auto is_right = [=, expected = uploaded(counted)] { return starts_with(counts, expected); };
  Work work{4 * static_cast<double>(size), spoiler(counts), {}};
  work.add_cobble([=](Path path) { cobble::histogram(Exec(), x, counts, {.path = path}); }, is_right);
  work.contenders.push_back({"atomics",
                             [=] {
                               Kokkos::deep_copy(Exec(), counts, 0);
                               Kokkos::parallel_for("count", Range(0, size), CountByAtomics{x, counts});
                             },
                             is_right});
#ifdef COBBLE_BENCH_WITH_CUB
  work.contenders.push_back({cub_name, cub_histogram(x, counts), is_right});
#endif
  return work;
}

} // namespace

void add_sort_rows() {
  constexpr Index size = Index{1} << sorted_bits;
  const std::string count = power_of_two(sorted_bits);
  const auto peer = with_library_peer({});
  const auto add = [](const char* family, const std::string& label, const char* unit,
                      const std::vector<std::string>& peers,
                      const std::function<Work()>& make) { add_row(family, label, unit, peers, make, Portable::no); };
  add("sort", count + " keys of 32 bits", "ms", peer, [] { return sort_work<int>(size, false); });
  add("sort", count + " keys of 64 bits", "ms", peer, [] { return sort_work<Index>(size, false); });
  add("sort", count + " pairs of 32 bits each", "ms", with_cub({}), [] { return sort_work<int>(size, true); });
  add("sort", "argsort of " + count + " keys of 32 bits", "ms", with_cub({}), [] { return argsort_work(size); });
  for (const Index length : {32, 1000})
    add("sort", cobble::detail::join(count, " ints in segments of ", length), "ms", peer,
        [=] { return sort_work<int>(size, false, [=](Index /*segment*/) { return length; }); });
  add("sort", count + " ints in segments of power-law lengths", "ms", peer,
      [] { return sort_work<int>(size, false, power_law_length); });
  for (const int bits : {10, 15, 20})
    add("small sorts", power_of_two(bits) + " ints", "us", peer,
        [=] { return sort_work<int>(Index{1} << bits, false); });

  constexpr int counted_bits = on_gpu ? 28 : 24;
  for (const Index bins : {256, 65536})
    for (const bool all_equal : {false, true})
      add("histogram",
          cobble::detail::join(power_of_two(counted_bits), " ints, ", bins, " bins, ",
                               all_equal ? "all equal" : "uniform"),
          "GB/s", with_cub({"atomics"}), [=] { return histogram_work(Index{1} << counted_bits, bins, all_equal); });
}

} // namespace bench
