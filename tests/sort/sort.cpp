#include "support/sequences.hpp"
#include "support/tools.hpp"

#include <cobble/sort.hpp>

using namespace test;

namespace {

/// Many keys are equal under it, and can still be told apart.
struct ByLowByte {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return (a & 255) < (b & 255); }
};

/// A large GPU merges tiles of numbers up to about 300,000, and only then sorts them all by digits.
template <class Exec> Index many_keys() { return takes_huge_views<Exec>() ? 400009 : 20011; }

struct Particle {
  double position[3];
};

template <class Key> auto natural(bool descending) {
  return [=](Key first, Key second) {
    const auto a = static_cast<cobble::detail::Computed<Key>>(first);
    const auto b = static_cast<cobble::detail::Computed<Key>>(second);
    if constexpr (!std::is_integral_v<Key>) {
      if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
    }
    return descending ? b < a : a < b;
  };
}

/// Any bits, and for floats many NaNs, infinities and zeros of both signs.
template <class Key> Key any_key(Random& random) {
  if constexpr (!std::is_integral_v<Key>) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float special[] = {0.0F, -0.0F, infinity, -infinity, 1.0F};
    if (random.one_in(4)) return static_cast<Key>(special[random.between(0, 4)]);
  }
  Key key;
  const std::uint64_t bits = random.bits();
  std::memcpy(static_cast<void*>(&key), &bits, sizeof(Key));
  return key;
}

template <class Exec, class Key> void check_sort(Random& random, const std::vector<Key>& values) {
  for (const Path path : paths) {
    const bool descending = random.one_in(2);
    auto keys = strided_array<Exec>(random, values);
    cobble::sort(Exec(), keys.view(), {.path = path, .descending = descending});
    auto expected = values;
    std::stable_sort(expected.begin(), expected.end(), natural<Key>(descending));
    CAPTURE(keys.shape, sizeof(Key), path, descending);
    REQUIRE(starts_with(keys, expected));
  }
}

template <class Exec, class Key> void check_any_keys(Random& random) {
  for (const Index size : Extents<4>{300, 300, 9000, many_keys<Exec>()})
    check_sort<Exec>(random, made(size, [&] { return any_key<Key>(random); }));
}

template <class Key, class Less> std::vector<int> stable_order(const std::vector<Key>& keys, Less less) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return less(keys.begin()[a], keys.begin()[b]); });
  return order;
}

template <class Exec, class Key> void check_argsort(Random& random) {
  const auto values = made(many_keys<Exec>(), [&] { return any_key<Key>(random); });
  const auto keys = strided_array<Exec>(random, values);
  for (const Path path : paths) {
    const bool descending = random.one_in(2);
    auto order = poisoned_array<Exec, int>(random, std::ssize(values));
    cobble::argsort(Exec(), keys.view(), order.view(), {.path = path, .descending = descending});
    CAPTURE(sizeof(Key), path, descending);
    CHECK(starts_with(order, stable_order(values, natural<Key>(descending))));
  }
}

template <class T> std::vector<T> in_order(const std::vector<T>& values, const std::vector<int>& order) {
  std::vector<T> moved(order.size());
  std::transform(order.begin(), order.end(), moved.begin(), [&](int i) { return values.begin()[i]; });
  return moved;
}

template <class Exec> void check_segmented_sort(Random& random, const std::vector<int>& offsets, Index size) {
  auto expected = made(size, [&] { return static_cast<int>(random.bits()); });
  auto keys = strided_array<Exec>(random, expected);
  cobble::segmented_sort(Exec(), keys.view(), strided_array<Exec>(random, offsets).view(), ByLowByte{});
  for (std::size_t i = 1; i < offsets.size(); ++i)
    std::stable_sort(expected.begin() + offsets[i - 1], expected.begin() + offsets[i], ByLowByte{});
  CAPTURE(size, offsets.size());
  REQUIRE(starts_with(keys, expected));
}

struct NoOrder {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return ((a ^ b >> 3) & 4) != 0; }
};

} // namespace

SPACE_TEST("sort takes random, sorted, reversed and constant integers", "[sort]") {
  Random random(1);
  for (const Index size : {0, 1, 2, 17, 49, 4608, 4609, 9216, 40003}) {
    auto values = made(size, [&] { return static_cast<int>(random.bits()); });
    check_sort<TestType>(random, values);
    if (size > 5000 && size < 10000) continue;
    std::sort(values.begin(), values.end());
    check_sort<TestType>(random, values);
    std::reverse(values.begin(), values.end());
    check_sort<TestType>(random, values);
    check_sort<TestType>(random, made(size, [] { return -7; }));
  }
}

SPACE_TEST("sort skips the digits in which no keys differ, whichever they are", "[sort]") {
  Random random(2);
  for (const unsigned mask : {0xffU, 0xff00U, 0x80000001U, 0xff00ff00U, 0x1ffffU})
    check_sort<TestType>(
        random, made(many_keys<TestType>(), [&] { return static_cast<int>((random.bits() & mask) ^ 0x12345678U); }));
}

SPACE_TEST("sort takes every kind of number, with NaN last and the zeros equal", "[sort]") {
  Random random(3);
  check_any_keys<TestType, float>(random);
  check_any_keys<TestType, double>(random);
  check_any_keys<TestType, std::int8_t>(random);
  check_any_keys<TestType, std::uint64_t>(random);
  if constexpr (cobble::detail::HalfPrecision<cobble::detail::Half>) {
    check_any_keys<TestType, cobble::detail::Half>(random);
    check_any_keys<TestType, cobble::detail::BrainHalf>(random);
  }
}

SPACE_TEST("sort takes buckets that must be split again", "[sort][large]") {
  Random random(4);
  check_sort<TestType>(random, made(1500000, [&] { return static_cast<float>(random.real()); }));
  check_sort<TestType>(random, made(900000, [&] { return random.one_in(9) ? static_cast<int>(random.bits()) : 5; }));
}

SPACE_TEST("sort_by_key and argsort are stable", "[sort]") {
  Random random(5);
  for (const Index size : Extents<6>{0, 1, 40, 2000, 4000, many_keys<TestType>()}) {
    for (const Path path : paths) {
      const bool descending = random.one_in(2);
      const cobble::SortOptions options{.path = path, .descending = descending};
      CAPTURE(size, path, descending);
      const auto values = made(size, [&] { return static_cast<int>(random.between(-300, 300)); });
      const auto expected = stable_order(values, natural<int>(descending));
      auto keys = strided_array<TestType>(random, values);
      auto order = poisoned_array<TestType, int>(random, size);
      cobble::argsort(TestType(), keys.view(), order.view(), options);
      CHECK(starts_with(order, expected));
      CHECK(keys.differences() == 0);

      const auto particles = made(size, [&] { return Particle{{random.real(), random.real(), random.real()}}; });
      auto large = strided_array<TestType>(random, particles);
      cobble::sort_by_key(TestType(), keys.view(), large.view(), options);
      CHECK(starts_with(keys, in_order(values, expected)));
      CHECK(starts_with(large, in_order(particles, expected)));
    }
  }
}

SPACE_TEST("argsort orders whole keys of any width", "[sort]") {
  Random random(10);
  check_argsort<TestType, std::int8_t>(random);
  check_argsort<TestType, float>(random);
  check_argsort<TestType, double>(random);
}

SPACE_TEST("argsort gathers keys that outgrow the last cache slab by slab", "[sort][large]") {
  if constexpr (cobble::GpuSpace<TestType>) {
    Random random(11);
    const Index size = cobble::Traits<TestType>::device(TestType()).last_cache / 4 + 1001;
    // Few low halves leave long runs of positions, and many short ones.
    const auto values =
        made(size, [&] { return static_cast<int>(random.bits() & (random.one_in(2) ? ~0U : 0xffff0003U)); });
    const auto keys = strided_array<TestType>(random, values);
    auto order = poisoned_array<TestType, int>(random, size);
    const ToolsLog log;
    cobble::argsort(TestType(), keys.view(), order.view(), {.descending = true});
    CHECK(starts_with(order, stable_order(values, natural<int>(true))));
    CHECK(std::ranges::count(ToolsLog::kernels, "cobble::sort::find_slabs") == 1);
  }
}

SPACE_TEST("sorts take one copy of their views and a little more", "[sort][large]") {
  constexpr std::size_t size = 1 << 20;
  const TestType exec;
  const Kokkos::View<int*, typename TestType::memory_space> keys("keys", size);
  const Kokkos::View<int*, typename TestType::memory_space> order("order", size);
  const Kokkos::View<Index*, typename TestType::memory_space> offsets("offsets", size / 8);
  const auto copies = [&](const std::function<void()>& call) {
    cobble::release_workspace(exec);
    const ToolsLog log;
    call();
    return static_cast<double>(ToolsLog::allocated_bytes) / (2 * size * sizeof(int));
  };
  // Little scratch means small tiles, and each tile takes 2 KB.
  const double most = cobble::GpuSpace<TestType> && cobble::most_scratch<TestType> <= 64 << 10 ? 1.3 : 1.15;
  CHECK(copies([&] { cobble::sort_by_key(exec, keys, order); }) < most);
  CHECK(copies([&] { cobble::argsort(exec, keys, order); }) < most);
  CHECK(copies([&] { cobble::argsort(exec, keys, order, ByLowByte{}); }) < 0.6);
  CHECK(copies([&] { cobble::bin_by_key(exec, keys, offsets, order); }) < most);
}

SPACE_TEST("a comparison of your own gets a stable sort", "[sort]") {
  Random random(6);
  for (const Index size : {0, 2, 9, 18, 2304, 2305, 4353, 9000, 50001}) {
    const bool descending = random.one_in(2);
    CAPTURE(size, descending);
    const auto values = made(size, [&] { return static_cast<int>(random.bits()); });
    const auto expected =
        stable_order(values, [&](int a, int b) { return descending ? ByLowByte{}(b, a) : ByLowByte{}(a, b); });
    auto keys = strided_array<TestType>(random, values);
    auto order = poisoned_array<TestType, int>(random, size);
    cobble::argsort(TestType(), keys.view(), order.view(), ByLowByte{}, {.descending = descending});
    CHECK(starts_with(order, expected));

    auto others = strided_array<TestType>(random, values);
    auto moved = strided_array<TestType>(random, expected);
    cobble::sort_by_key(TestType(), others.view(), moved.view(), ByLowByte{}, {.descending = descending});
    CHECK(starts_with(moved, in_order(expected, expected)));
    cobble::sort(TestType(), keys.view(), ByLowByte{}, {.descending = descending});
    CHECK(starts_with(keys, in_order(values, expected)));
  }
}

SPACE_TEST("a comparison that is no order, or offsets that overlap unchecked, stay within the keys", "[sort]") {
  Random random(7);
  const auto values = made(30000, [&] { return static_cast<int>(random.between(0, 1 << 20)); });
  auto keys = strided_array<TestType>(random, values);
  auto order = poisoned_array<TestType, int>(random, 30000);
  cobble::argsort(TestType(), keys.view(), order.view(), NoOrder{});
  order.download();
  order.shape.for_each([&](const Extents<1>& i) { REQUIRE((order[i] >= 0 && order[i] < 30000)); });
  cobble::sort(TestType(), keys.view(), NoOrder{});
  if (std::string(TestType::name()) != "OpenMP") { // Overlapping segments race.
    const auto offsets = array_of<TestType>(std::vector{-9, 1 << 30, 0, 29000, 5, 28000, 7, 100});
    cobble::segmented_sort(TestType(), keys.view(), offsets.view(), ByLowByte{}, {.check = false});
  }
  auto found = keys;
  found.download();
  keys.shape.for_each([&](const Extents<1>& i) { keys[i] = std::max(found[i], 0); });
  CHECK(keys.differences() == 0);
}

SPACE_TEST("segmented_sort takes empty, tiny and huge segments, and leaves the rest", "[sort]") {
  Random random(8);
  check_segmented_sort<TestType>(random, {}, 5);
  check_segmented_sort<TestType>(random, {0, 0, 7, 30000, 30000, 30001, 34353, 38706, 48000}, 48000);
  for (const Index length : {1, 2, 17, 32, 1000})
    check_segmented_sort<TestType>(random, offsets_from<int>(0, 6000 / length, [&] { return length; }), 6000);
  for (int trial = 0; trial < 4; ++trial) {
    const auto offsets = offsets_from<int>(random.between(0, 50), 900, [&] { return skewed_length(random); });
    check_segmented_sort<TestType>(random, offsets, offsets.back() + random.between(0, 50));
  }
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  auto keys = array_of<TestType>(std::vector{nan, 1.0F, 2.0F, -0.0F, 5.0F, 0.0F});
  cobble::segmented_sort(TestType(), keys.view(), array_of<TestType>(std::vector{0, 3, 6}).view(),
                         {.descending = true});
  CHECK(starts_with(keys, {2.0F, 1.0F, nan, 5.0F, -0.0F, 0.0F}));
}

SPACE_TEST("bin_by_key lists each bin's positions in order", "[sort]") {
  Random random(9);
  for (const auto& [size, bins] : std::vector{
           std::pair<Index, Index>{0, 0}, {0, 3}, {1, 1}, {500, 4000}, {20000, 700}, {many_keys<TestType>(), 70001}}) {
    CAPTURE(size, bins);
    const auto values = made(size, [&, last = bins - 1] { return static_cast<int>(random.between(0, last)); });
    std::vector<Index> expected(static_cast<std::size_t>(bins + 1));
    for (const int key : values) ++expected[static_cast<std::size_t>(key) + 1];
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    const auto keys = strided_array<TestType>(random, values);
    for (const Path path : paths) {
      auto offsets = poisoned_array<TestType, Index>(random, bins + 1);
      auto order = poisoned_array<TestType, int>(random, size);
      cobble::bin_by_key(TestType(), keys.view(), offsets.view(), order.view(), {.path = path});
      CHECK(starts_with(offsets, expected));
      CHECK(starts_with(order, stable_order(values, std::less<>())));
    }
  }
}

SPACE_TEST("sorts refuse wrong arguments before they write", "[sort]") {
  const TestType exec;
  const auto keys = array_of<TestType>(std::vector{2, 0, -1, 3});
  Array<TestType, int, 1> order(Shape<1>::right({4}));
  Array<TestType, Index, 1> offsets(Shape<1>::right({4}));
  CHECK_ERROR(
      "cobble::bin_by_key: key 2 of an unlabelled view (4) is -1, but the offsets an unlabelled view (4) have 3",
      cobble::bin_by_key(exec, keys.view(), offsets.view(), order.view()));
  CHECK_ERROR("overlap", cobble::sort_by_key(exec, keys.view(), keys.view()));
  CHECK_ERROR("(3) must be 4", cobble::argsort(exec, keys.view(), Kokkos::subview(order.view(), std::pair(0, 3))));
  CHECK_ERROR("cobble::segmented_sort: offset 2 of an unlabelled view (3) is 1, which is less than the 3 before it",
              cobble::segmented_sort(exec, keys.view(), array_of<TestType>(std::vector{0, 3, 1}).view(), ByLowByte{}));
  const Kokkos::View<std::int8_t*, typename TestType::memory_space> narrow("narrow", 129);
  const Kokkos::View<int*, typename TestType::memory_space> many("many", 129);
  CHECK_ERROR("cobble::argsort: the elements of 'narrow' (129) cannot hold 128", cobble::argsort(exec, many, narrow));
  CHECK(keys.differences() + order.differences() + offsets.differences() == 0);

  cobble::bin_by_key(exec, keys.view(), offsets.view(), order.view(), {.check = false});
  CHECK(starts_with(offsets, {0, 1, 1, 2}));
  CHECK(starts_with(order, {1, 0, 2, 3}));
}
