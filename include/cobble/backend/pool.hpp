#pragma once

#include <cobble/backend/allocate.hpp>
#include <cobble/backend/finalize.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>

namespace cobble::detail {

/// Each block starts with this many bytes that are zero between kernels, for tickets and integer sums.
inline constexpr Index zeroed_bytes = 4096;

inline constexpr Index large_block_bytes = Index{1} << 20;

/// Few distinct sizes, so that calls of slowly growing size share blocks. A large one wastes at most a sixteenth.
inline Index block_size_for(Index bytes) {
  const auto power = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
  return round_up(bytes, bytes < large_block_bytes ? power : std::min(power / 16, Index{64} << 20));
}

/// The temporary memory of one back end in one memory space, for all its devices and host threads.
template <class Exec, class Space> class Pool {
  using Runtime = typename Traits<Exec>::Runtime;

public:
  struct Block {
    [[nodiscard]] char* start() const { return memory.data(); }
    void give_back(const Exec& exec) noexcept { instance().take_back(exec, *this); }

    Kokkos::View<char*, Space> memory;
    decltype(Runtime::device_key(std::declval<Exec>())) device{};
    typename Runtime::Marker last_use;
    bool lent = true;
  };

  static Pool& instance() {
    static const Immortal<Pool> pool;
    return *pool;
  }

  Block& borrow(const Exec& exec, Index bytes) {
    const std::scoped_lock lock(mutex_);
    const auto device = Runtime::device_key(exec);
    // The list is ordered by size, so the first that will do is the best.
    for (Block& block : blocks_) {
      if (block.lent || block.device != device || size_of(block) < bytes || !block.last_use.precedes(exec)) continue;
      block.lent = true;
      return block;
    }
    return grow(exec, bytes);
  }

  void release(const Exec& exec) {
    const std::scoped_lock lock(mutex_);
    free_idle(exec);
  }

private:
  friend Immortal<Pool>;

  Pool() : closed_(!at_finalize([] { instance().close(); })) {}

  void take_back(const Exec& exec, Block& block) noexcept {
    block.last_use.record(exec);
    const std::scoped_lock lock(mutex_);
    block.lent = false;
    if (closed_) free_idle(exec); // A user's hook may run after the pool's.
  }

  [[gnu::cold]] void close() {
    const std::scoped_lock lock(mutex_);
    for (const Block& block : blocks_) block.last_use.wait();
    blocks_.clear();
    closed_ = true;
  }

  static Index size_of(const Block& block) { return static_cast<Index>(block.memory.size()); }

  [[gnu::cold]] Block& grow(const Exec& exec, Index bytes) {
    keep_loaded("cobble"); // A view is freed by code of the library that made it, and a literal lies in that one.
    const Index size = block_size_for(bytes);
    // A large block takes the place of the next smaller, or calls of growing size would keep the sum of them all.
    const auto outgrown = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](const Block& b) {
      return !b.lent && b.device == Runtime::device_key(exec) && size_of(b) >= large_block_bytes && size_of(b) < bytes;
    });
    if (outgrown != blocks_.rend()) {
      outgrown->last_use.wait();
      blocks_.erase(std::next(outgrown).base());
    }
    Kokkos::View<char*, Space> memory;
    try {
      memory = allocate<char, Space>(exec, "workspace", size);
    } catch (const Error&) {
      memory = allocate<char, Space>(exec, "workspace", bytes);
    }
    Runtime::zero(exec, memory.data(), zeroed_bytes);
    const auto larger = std::find_if(blocks_.begin(), blocks_.end(), [&](const Block& b) { return size_of(b) > size; });
    Block& block = *blocks_.emplace(larger);
    block.memory = memory;
    block.device = Runtime::device_key(exec);
    return block;
  }

  [[gnu::cold]] void free_idle(const Exec& exec) {
    blocks_.remove_if([device = Runtime::device_key(exec)](const Block& block) {
      if (block.lent || block.device != device) return false;
      block.last_use.wait();
      return true;
    });
  }

  std::mutex mutex_;
  std::list<Block> blocks_;
  bool closed_; ///< Kokkos is ending, so no block is kept.
};

} // namespace cobble::detail
