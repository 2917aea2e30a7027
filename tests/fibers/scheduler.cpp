#include "fibers/scheduler.hpp"

#include <boost/context/fiber.hpp>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

namespace test::fibers {
namespace {

namespace context = boost::context;

class Scheduler {
public:
  std::string run(int threads, int lanes, const std::function<void(int)>& thread) {
    thread_ = &thread;
    lanes_ = lanes;
    while (std::ssize(fibers_) < threads) add_fiber();
    std::vector<int> groups(static_cast<std::size_t>(threads / lanes));
    std::iota(groups.begin(), groups.end(), 0);
    for (;;) {
      std::shuffle(groups.begin(), groups.end(), engine);
      std::size_t ended = 0;
      for (const int group : groups) {
        const auto stop = run_group(group);
        if (!stop) return abandon("the lanes of a group do not make the same shuffles and barriers");
        ended += stop == Stop::end ? 1 : 0;
      }
      if (ended == groups.size()) return {};
      if (ended > 0) return abandon("some threads ended while others wait at a barrier");
    }
  }

  const Exchange& wait(Stop stop, std::uint32_t word) {
    // A lane may bring its next word before the others have read this one.
    Exchange& exchange = exchanges_[round_ % 2];
    exchange.words[lane()] = word;
    exchange.nonzero |= std::uint64_t{word != 0 ? 1U : 0U} << lane();
    stops_ |= 1U << static_cast<unsigned>(stop);
    context::fiber& from = group_[lane()];
    // Going straight to the next lane halves the switches.
    pass(from, ++turn_ < lanes_ ? group_[lane()] : scheduler_);
    return exchange;
  }

  [[nodiscard]] int lane() const { return turn_ ^ order_; }
  [[nodiscard]] int rank() const { return static_cast<int>(group_ - fibers_.data()) + lane(); }

  std::mt19937_64 engine{1};

private:
  /// Leaves the running fiber in `from`, and resumes `to`.
  void pass(context::fiber& from, context::fiber& to) {
    left_ = &from;
    context::fiber previous = std::move(to).resume();
    *left_ = std::move(previous);
  }

  void add_fiber() {
    // Stacks of one size would all begin in the same set of the cache.
    const std::size_t bytes = (256 << 10) + 320 * fibers_.size();
    fibers_.emplace_back(std::allocator_arg, context::fixedsize_stack(bytes),
                         [this, rank = static_cast<int>(fibers_.size())](context::fiber&& previous) -> context::fiber {
                           *left_ = std::move(previous);
                           for (;; wait(Stop::end, 0)) (*thread_)(rank);
                         });
  }

  /// Returns where all its lanes stopped.
  std::optional<Stop> run_group(int group) {
    group_ = fibers_.data() + group * lanes_;
    for (;;) {
      order_ = static_cast<int>(engine() % static_cast<unsigned>(lanes_));
      exchanges_[++round_ % 2].nonzero = 0;
      stops_ = 0;
      turn_ = 0;
      pass(scheduler_, group_[order_]);
      if (!std::has_single_bit(stops_)) return std::nullopt;
      if (const auto stop = static_cast<Stop>(std::countr_zero(stops_)); stop == Stop::end || stop == Stop::barrier)
        return stop;
    }
  }

  std::string abandon(const char* why) {
    fibers_.clear();
    return why;
  }

  std::vector<context::fiber> fibers_;
  context::fiber scheduler_;
  context::fiber* group_ = nullptr;
  context::fiber* left_ = nullptr;
  const std::function<void(int)>* thread_ = nullptr;
  int lanes_ = 0;
  int turn_ = 0;
  int order_ = 0; ///< Lanes run in the order of their number xor this.
  unsigned round_ = 0;
  unsigned stops_ = 0; ///< A bit for each kind in this round.
  Exchange exchanges_[2] = {};
};

thread_local Scheduler scheduler;

} // namespace

std::string run_team(int threads, int lanes, const std::function<void(int)>& thread) {
  return scheduler.run(threads, lanes, thread);
}

const Exchange& wait(Stop stop, std::uint32_t word) { return scheduler.wait(stop, word); }

int own_rank() { return scheduler.rank(); }
int own_lane() { return scheduler.lane(); }

std::uint64_t random_bits() { return scheduler.engine(); }

} // namespace test::fibers
