#pragma once

// The memory that halos travel from, and the messages that carry them.

#include <cobble/backend/workspace.hpp>
#include <cobble/mpi/together.hpp>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <memory>

namespace cobble::mpi::detail {

/// Whether MPI says that it can send from the memory of this back end's GPU.
inline bool reaches_device_memory() {
#if defined(KOKKOS_ENABLE_CUDA) && (defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA))
  return MPIX_Query_cuda_support() == 1;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_ROCM_AWARE_SUPPORT)
  return MPIX_Query_rocm_support() == 1;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  return MPIX_Query_hip_support() == 1;
#else
  return false;
#endif
}

/// Bytes that both kernels and MPI can reach: the device's if possible, or else pinned ones of the host's.
template <class Exec> class MessageMemory {
public:
  MessageMemory(const Exec& exec, Index bytes)
      : data_(reaches_device_memory() ? on_device_.emplace(exec, bytes).data() : staged_.emplace(exec, bytes).data()) {}

  [[nodiscard]] std::byte* data() const { return data_; }

private:
  std::optional<Workspace<std::byte, Exec>> on_device_;
  std::optional<Workspace<std::byte, Exec, typename Traits<Exec>::Runtime::HostVisibleSpace>> staged_;
  std::byte* data_;
};

/// A duplicate that lives as long as the user's communicator, so that no message can be taken for one of the user's.
inline MPI_Comm private_duplicate(const Ranks& ranks) {
  static const int key = [] {
    const auto free = [](MPI_Comm /*comm*/, int /*key*/, void* value, void* /*state*/) {
      return MPI_Comm_free(std::unique_ptr<MPI_Comm>(static_cast<MPI_Comm*>(value)).get());
    };
    int made = MPI_KEYVAL_INVALID;
    Ranks::check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free, &made, nullptr));
    return made;
  }();
  MPI_Comm* kept = nullptr;
  int found = 0;
  Ranks::check(MPI_Comm_get_attr(ranks.comm(), key, static_cast<void*>(&kept), &found));
  if (found != 0) return *kept;
  auto duplicate = std::make_unique<MPI_Comm>();
  ranks.agree();
  Ranks::check(MPI_Comm_dup(ranks.comm(), duplicate.get()));
  kept = duplicate.release();
  Ranks::check(MPI_Comm_set_attr(ranks.comm(), key, static_cast<void*>(kept)));
  return *kept;
}

/// Messages on their way. They are awaited even after an error, since MPI is using their memory.
class Messages {
public:
  explicit Messages(MPI_Comm comm) : comm_(comm) {}
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages() { await_all(); }

  void exchange(int rank, const std::byte* sent, int sent_tag, std::byte* received, int received_tag, Index bytes) {
    // NOLINTBEGIN(clang-analyzer-optin.mpi.*): it does not see the wait in another function.
    Ranks::check(MPI_Irecv(received, static_cast<int>(bytes), MPI_BYTE, rank, received_tag, comm_,
                           &requests_.emplace_back(MPI_REQUEST_NULL)));
    Ranks::check(MPI_Isend(sent, static_cast<int>(bytes), MPI_BYTE, rank, sent_tag, comm_,
                           &requests_.emplace_back(MPI_REQUEST_NULL)));
    // NOLINTEND(clang-analyzer-optin.mpi.*)
  }

  void await() { Ranks::check(await_all()); }

private:
  int await_all() {
    return requests_.empty() ? MPI_SUCCESS
                             : MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

  MPI_Comm comm_;
  std::vector<MPI_Request> requests_;
};

} // namespace cobble::mpi::detail
