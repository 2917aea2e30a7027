#pragma once

#include <cobble/backend/capture_pool.hpp>
#include <cobble/base/options.hpp>

#include <concepts>
#include <limits>

namespace cobble {

/// Frees the temporary memory that Cobble keeps on the instance's device, once the work that uses it ends. A captured
/// graph keeps its own for as long as it lives.
template <ExecutionSpace Exec> void release_workspace(const Exec& exec) {
  detail::refuse_capture(exec, "release_workspace");
  detail::Pool<Exec, typename Exec::memory_space>::instance().release(exec);
  detail::Pool<Exec, typename Traits<Exec>::Runtime::HostVisibleSpace>::instance().release(exec);
  if constexpr (detail::CanCapture<Exec>) detail::CapturePool<Exec>::instance().release(exec);
}

namespace detail {

/// The result of `allocate()`, which is tried again without the pool's idle memory if it fails.
template <class Exec, class Allocate> auto with_room(const Exec& exec, Allocate allocate) {
  try {
    return allocate();
  } catch (const Error&) {
    release_workspace(exec);
    return allocate();
  }
}

} // namespace detail

/// An uninitialised array from a pool, for the kernels launched on `exec` while this object lives. It may end before
/// they do.
template <class T, ExecutionSpace Exec, class Space = typename Exec::memory_space> class Workspace {
public:
  /// Throws an Error if `count` elements cannot be had.
  Workspace(const Exec& exec, Index count) : exec_(exec) {
    using namespace detail;
    if (count < 0 || count > std::numeric_limits<Index>::max() / 4 / bytes_of<T>)
      fail(CallScope::name_or("workspace"), "cannot allocate ", count, " elements of ", sizeof(T), " bytes");
    const Index bytes = zeroed_bytes + count * bytes_of<T>;
    if constexpr (!std::same_as<Space, typename Exec::memory_space>) {
      refuse_capture(exec, "workspace"); // The host is about to wait for what is written there.
    } else if constexpr (CanCapture<Exec>) {
      if (const typename Traits<Exec>::Runtime::Capture capture(exec); capture.is_active()) {
        hold(CapturePool<Exec>::instance().borrow(exec, capture, bytes));
        return;
      }
    }
    hold(*with_room(exec, [&] { return &Pool<Exec, Space>::instance().borrow(exec, bytes); }));
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { give_back_(exec_, block_); }

  /// The first element.
  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(start_ + detail::zeroed_bytes); }

  /// Counters that start at zero. The kernels that use them must leave them so.
  template <class Counters> [[nodiscard]] Counters* zeroed() const {
    static_assert(detail::bytes_of<Counters> <= detail::zeroed_bytes);
    return reinterpret_cast<Counters*>(start_);
  }

private:
  template <class Block> void hold(Block& block) {
    start_ = block.start();
    block_ = &block;
    give_back_ = [](const Exec& exec, void* held) { static_cast<Block*>(held)->give_back(exec); };
  }

  Exec exec_;
  char* start_ = nullptr;
  void* block_ = nullptr;
  void (*give_back_)(const Exec&, void* block) = nullptr;
};

namespace detail {

/// Calls `produce(call, T*)`, whose kernels write a T there, and waits for it. They write straight into host
/// memory, which saves a copy.
template <class T, class Exec, class Produce> T await_value(const Call& call, const Exec& exec, Produce produce) {
  const Workspace<T, Exec, typename Traits<Exec>::Runtime::HostVisibleSpace> result(exec, 1);
  produce(call, result.data());
  fence(exec, "cobble::result");
  return *result.data();
}

} // namespace detail
} // namespace cobble
