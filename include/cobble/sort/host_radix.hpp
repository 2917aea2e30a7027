#pragma once

// The host's radix sort. All threads split the keys by their highest digit that differs, until a bucket fits a cache.
// One thread then sorts it there, from its lowest digit up.

#include <cobble/sort/records.hpp>
#include <cobble/team/sort.hpp>
#include <cobble/team/work_queue.hpp>
#include <cobble/view/span.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

namespace cobble::detail {

template <class Exec, class Data> class HostRadixSort {
  using Key = typename Data::Key;
  using Order = RadixOrder<Key>;
  using Bits = typename Order::Bits;
  static constexpr auto digits = static_cast<std::size_t>(Order::digits);
  using Counts = std::array<Index, digits>;

  /// Records whose keys are equal but for their lowest `bits`.
  struct Bucket {
    Span span;
    int bits;
    bool is_in_spare;
  };

  /// What one thread found in its part of a bucket.
  struct alignas(64) Part {
    Counts counts;
    Bits differing;
  };

public:
  HostRadixSort(const Exec& exec, const Data& data, NaturalOrder<Key> order)
      : exec_(exec), data_(data), spare_(exec, data, data.size()), natural_(order), order_(order),
        parts_(static_cast<std::size_t>(exec.concurrency())) {
    const Index cached = 2 * Traits<Exec>::device(exec).scratch_per_unit / Data::bytes;
    const Index shared = parts_.size() > 1 ? data.size() / std::ssize(parts_) : cached;
    largest_alone_ = larger<Index>(smaller(cached, shared), 1 << 14);
    // Those that wait are disjoint, so nothing is allocated once keys move.
    waiting_.reserve(static_cast<std::size_t>(data.size() / largest_alone_ + 1));
  }

  void sort(const Call& call, const Rounds& rounds) {
    for (int round = 0; round < rounds.count; ++round) {
      rounds.prepare(round);
      traffic_ += rounds.traffic_bytes;
      sort_once();
    }
    if (!call.wants_report()) return;
    const Choice choice{"cobble::sort::host", "host space", {largest_alone_}, traffic_, data_.pass_bytes()};
    report_choice(call, exec_, choice, std::ssize(parts_), {.threads = 1});
  }

private:
  void sort_once() {
    const Bucket all{{0, data_.size()}, 8 * Order::passes, false};
    if (data_.size() <= largest_alone_) return finish(&all, 1);
    waiting_.push_back(all);
    while (!waiting_.empty()) {
      const Bucket bucket = waiting_.back();
      waiting_.pop_back();
      split(bucket);
    }
  }

  [[nodiscard]] Data place(bool is_spare) const { return is_spare ? spare_.records() : data_; }

  /// Calls `visit(part, span)` on each thread.
  template <class Visit> void in_parts(const char* label, Span span, Visit visit) {
    const Index length = ceil_div(span.count(), std::ssize(parts_));
    launch(exec_, label, {.teams = std::ssize(parts_)}, [&](const Team<Exec>& team) {
      const Index first = span.first + team.index() * length;
      visit(parts_[static_cast<std::size_t>(team.index())], span.within({first, first + length}));
    });
  }

  /// Counts the highest digit of a bucket, and returns how many of its low bits really differ.
  int count_digit(const Bucket& bucket) {
    const Data from = place(bucket.is_in_spare);
    traffic_ += bytes_in<Key>(bucket.span.count());
    in_parts("cobble::sort::count_digits", bucket.span, [&](Part& part, Span span) {
      const Order order = order_;
      const Vector<Key> keys = from.keys;
      const int shift = shift_of(bucket);
      const Bits any = order(keys[bucket.span.first]);
      Part found{};
      for (Index i = span.first; i < span.end; ++i) {
        const Bits bits = order(keys[i]);
        ++found.counts[bits >> shift & (digits - 1)];
        found.differing |= bits ^ any;
      }
      part = found;
    });
    Bits differing = 0;
    for (const Part& part : parts_) differing |= part.differing;
    return static_cast<int>(std::bit_width(differing));
  }

  static int shift_of(const Bucket& bucket) { return larger(bucket.bits - Order::digit_bits, 0); }

  void split(Bucket bucket) {
    if (const int bits = count_digit(bucket); bits < bucket.bits) {
      bucket.bits = bits;
      if (bits == 0) return finish(&bucket, 1);
      count_digit(bucket);
    }
    std::array<Bucket, digits> small{};
    std::size_t small_count = 0;
    Index next = bucket.span.first;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      const Index first = next;
      for (Part& part : parts_) next += std::exchange(part.counts[digit], next);
      const Bucket child{{first, next}, shift_of(bucket), !bucket.is_in_spare};
      if (child.span.count() > largest_alone_ && child.bits > 0) {
        waiting_.push_back(child);
      } else if (next > first) {
        small[small_count++] = child;
      }
    }
    traffic_ += 2 * bytes_in<char>(bucket.span.count() * Data::bytes);
    in_parts("cobble::sort::split", bucket.span, [&](Part& part, Span span) {
      scatter(place(bucket.is_in_spare), place(!bucket.is_in_spare), span, order_, shift_of(bucket), part.counts);
    });
    finish(small.data(), static_cast<Index>(small_count));
  }

  /// The spare copy is dense, and the caller's views mostly are.
  static void scatter(const Data& from, const Data& to, Span span, Order order, int shift, const Counts& next) {
    if (Data dense_from = from, dense_to = to; dense_from.assume_dense() && dense_to.assume_dense())
      return move_by_digit(dense_from, dense_to, span, order, shift, next);
    move_by_digit(from, to, span, order, shift, next);
  }

  /// By value, so that no store can change the arguments. A batch is read before any of it is written, or the CPU has
  /// each load wait for the stores before it, which takes three times as long.
  [[gnu::always_inline]] static void move_by_digit(const Data from, const Data to, const Span span, const Order order,
                                                   int shift, Counts next) {
    constexpr int batch = 4;
    const auto put = [&](const typename Data::Item& item) {
      to.set(next[static_cast<std::size_t>(order.digit(item.key, shift))]++, item);
    };
    Index i = span.first;
    for (; i + batch <= span.end; i += batch) {
      typename Data::Item items[batch];
      COBBLE_HOST_UNROLL
      for (int j = 0; j < batch; ++j) items[j] = from.get(i + j);
      COBBLE_HOST_UNROLL
      for (const auto& item : items) put(item);
    }
    for (; i < span.end; ++i) put(from.get(i));
  }

  void finish(const Bucket* buckets, Index count) {
    for (Index i = 0; i < count; ++i) traffic_ += 2 * bytes_in<char>(buckets[i].span.count() * Data::bytes);
    Index taken = 0;
    const TaskSource tasks{&taken, 0, count};
    launch(exec_, "cobble::sort::host", {.teams = smaller(count, std::ssize(parts_))}, [&](const Team<Exec>& /*team*/) {
      for (Index i = tasks.take(); i >= 0; i = tasks.take()) sort_alone(buckets[i]);
    });
  }

  void sort_alone(Bucket bucket) const {
    constexpr int few = 48;
    const Span span = bucket.span;
    if (span.count() <= few) {
      std::array<typename Data::Item, few> items;
      const auto count = static_cast<std::size_t>(span.count());
      for (std::size_t i = 0; i < count; ++i)
        items[i] = place(bucket.is_in_spare).get(span.first + static_cast<Index>(i));
      sort_by_insertion(items.data(), static_cast<int>(count), ByKey<NaturalOrder<Key>>{natural_});
      for (std::size_t i = 0; i < count; ++i) data_.set(span.first + static_cast<Index>(i), items[i]);
      return;
    }
    if (bucket.bits > 0) {
      auto counts = count_all_digits(place(bucket.is_in_spare).keys, span, order_, bucket.bits);
      for (int shift = 0; shift < bucket.bits; shift += Order::digit_bits) {
        Counts& next = counts[static_cast<std::size_t>(shift / Order::digit_bits)];
        const Data from = place(bucket.is_in_spare);
        if (next[static_cast<std::size_t>(order_.digit(from.keys[span.first], shift))] == span.count()) continue;
        std::exclusive_scan(next.begin(), next.end(), next.begin(), span.first);
        bucket.is_in_spare = !bucket.is_in_spare;
        scatter(from, place(bucket.is_in_spare), span, order_, shift, next);
      }
    }
    if (!bucket.is_in_spare) return;
    const Data from = place(true);
    const Data to = data_;
    for (Index i = span.first; i < span.end; ++i) to.set(i, from.get(i));
  }

  static auto count_all_digits(const Vector<Key> keys, const Span span, const Order order, int bits) {
    std::array<Counts, sizeof(Key)> counts{};
    for (Index i = span.first; i < span.end; ++i) {
      const Bits ordered = order(keys[i]);
      COBBLE_HOST_UNROLL
      for (std::size_t pass = 0; pass < sizeof(Key); ++pass)
        if (static_cast<int>(8 * pass) < bits) ++counts[pass][ordered >> 8 * pass & (digits - 1)];
    }
    return counts;
  }

  Exec exec_;
  Data data_;
  SpareRecords<Exec, Data> spare_;
  NaturalOrder<Key> natural_;
  Order order_;
  std::vector<Part> parts_;
  std::vector<Bucket> waiting_; ///< To be split.
  Index largest_alone_;
  double traffic_ = 0;
};

} // namespace cobble::detail
