#pragma once

#include <cobble/backend/pool.hpp>

#include <list>
#include <memory>
#include <mutex>

namespace cobble::detail {

/// The temporary memory of captured calls. A graph may be replayed at any time, so a block is the graph's for as long
/// as that lives. The calls of one capture share it, and a later capture inherits it.
template <CanCapture Exec> class CapturePool {
  using Runtime = typename Traits<Exec>::Runtime;
  using Capture = typename Runtime::Capture;

public:
  struct Block {
    [[nodiscard]] char* start() const { return memory.get(); }
    void give_back(const Exec& /*exec*/) noexcept {
      const std::scoped_lock lock(instance().mutex_);
      lent = false;
    }

    std::shared_ptr<char> memory;
    Index size = 0;
    decltype(Runtime::device_key(std::declval<Exec>())) device{};
    typename Capture::Key user{};
    std::weak_ptr<void> graph = {};
    bool lent = false;
  };

  static CapturePool& instance() {
    static const Immortal<CapturePool> pool;
    return *pool;
  }

  Block& borrow(const Exec& exec, const Capture& capture, Index bytes) {
    const std::scoped_lock lock(mutex_);
    Block* block = smallest(exec, bytes, [&](const Block& b) { return !b.graph.expired() && b.user == capture.key(); });
    if (block == nullptr) {
      block = smallest(exec, bytes, [](const Block& b) { return b.graph.expired(); });
      if (block == nullptr) block = &grow(exec, capture, bytes);
      block->user = capture.key();
      block->graph = capture.lifetime();
      if (block->graph.expired()) refuse("the capture of the stream has failed");
    }
    block->lent = true;
    return *block;
  }

  /// Frees the blocks whose graphs have ended.
  void release(const Exec& exec) {
    const std::scoped_lock lock(mutex_);
    blocks_.remove_if([device = Runtime::device_key(exec)](const Block& block) {
      return !block.lent && block.device == device && block.graph.expired();
    });
  }

private:
  friend Immortal<CapturePool>;

  CapturePool() {
    at_finalize([] { instance().blocks_.clear(); });
  }

  template <class Test> Block* smallest(const Exec& exec, Index bytes, Test may_serve) {
    Block* best = nullptr;
    for (Block& block : blocks_)
      if (!block.lent && block.device == Runtime::device_key(exec) && block.size >= bytes && may_serve(block) &&
          (best == nullptr || block.size < best->size))
        best = &block;
    return best;
  }

  Block& grow(const Exec& exec, const Capture& capture, Index bytes) {
    keep_loaded("cobble"); // The graph will call back to this library.
    const Index size = block_size_for(bytes);
    auto memory = capture.allocate(static_cast<std::size_t>(size), zeroed_bytes);
    if (memory == nullptr)
      refuse("cannot allocate ", size, " bytes for the graph; call cobble::release_workspace before the capture");
    return blocks_.emplace_back(Block{std::move(memory), size, Runtime::device_key(exec)});
  }

  template <class... Parts> [[noreturn]] static void refuse(const Parts&... parts) {
    Runtime::forget_error();
    fail(CallScope::name_or("workspace"), parts...);
  }

  std::mutex mutex_;
  std::list<Block> blocks_;
};

} // namespace cobble::detail
