#pragma once

// An error on one rank must reach all, or the others would wait for ever. So every collective follows an agreement
// that no rank has failed, and a rank that fails joins the next agreement to say so.

#include <cobble/base/error.hpp>

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace cobble::mpi {

namespace detail {

using namespace cobble::detail; // NOLINT(google-build-using-namespace): this namespace would hide that one.

/// An error that all ranks know of.
class SharedError : public Error {
public:
  using Error::Error;
};

class Ranks {
public:
  explicit Ranks(MPI_Comm comm) : comm_(comm) {
    int running = 0;
    int finished = 0;
    MPI_Initialized(&running);
    MPI_Finalized(&finished);
    if (running == 0 || finished != 0) fail("mpi", "MPI is not running; call MPI_Init first");
    if (comm == MPI_COMM_NULL) fail("mpi", "the communicator is null");
    check(MPI_Comm_rank(comm, &rank_));
    check(MPI_Comm_size(comm, &size_));
  }

  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Throws, on all ranks, the failure of the lowest that has one, or else if they describe their `call` differently.
  void agree(const std::optional<std::string>& failure = {}, const char* call = "mpi",
             const std::string& description = {}) const {
    std::uint64_t mixed = 0;
    for (const char c : description) mixed = (mixed ^ static_cast<unsigned char>(c)) * 0x100000001b3U + 1;
    const auto hash = static_cast<std::int64_t>(mixed >> 1);
    std::int64_t least[] = {failure ? rank_ : size_, hash, -hash};
    check(MPI_Allreduce(MPI_IN_PLACE, least, 3, MPI_INT64_T, MPI_MIN, comm_));
    const int failed = static_cast<int>(least[0]);
    if (failed == size_ && least[1] == -least[2]) return;
    if (failed == size_)
      throw SharedError(join("cobble::", call, ": the ranks' arguments differ; rank ", rank_, " has ", description));
    constexpr int longest = 4096;
    std::string message = failure.value_or("");
    message.resize(longest);
    check(MPI_Bcast(message.data(), longest, MPI_CHAR, failed, comm_));
    message.resize(std::min(message.find('\0'), message.size()));
    throw SharedError(size_ == 1 ? message : join(message, " (on rank ", failed, " of ", size_, ")"));
  }

  void check_same(const char* call, const std::string& description) const { agree({}, call, description); }

  /// Sums modulo 2^64, which also serves signed values.
  void add_up(std::span<std::uint64_t> values) const {
    agree();
    constexpr std::size_t most = std::size_t{1} << 24;
    for (std::size_t first = 0; first < values.size(); first += most)
      check(MPI_Allreduce(MPI_IN_PLACE, &values[first], static_cast<int>(std::min(most, values.size() - first)),
                          MPI_UINT64_T, MPI_SUM, comm_));
  }

  /// Each rank's value. They must first agree on the `call` and its `description`.
  template <class T> std::vector<T> gather(const T& own, const char* call, const std::string& description) const {
    std::vector<T> all(static_cast<std::size_t>(size_), own);
    check_same(call, join(description, ", and values of ", sizeof(T), " bytes"));
    check(MPI_Allgather(&own, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, comm_));
    return all;
  }

  /// After MPI's own failure there is no way to tell the others.
  static void check(int status) {
    if (status == MPI_SUCCESS) return;
    char text[MPI_MAX_ERROR_STRING] = {};
    int length = 0;
    MPI_Error_string(status, text, &length);
    throw SharedError(join("cobble::mpi: ", text));
  }

private:
  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 1;
};

template <class Body> auto agreed(MPI_Comm comm, Body body) {
  const Ranks ranks(comm);
  std::optional<decltype(body(ranks))> result;
  std::optional<std::string> failure;
  try {
    result.emplace(body(ranks));
  } catch (const SharedError&) {
    throw;
  } catch (const std::exception& error) {
    failure = error.what();
  } catch (...) {
    failure = "an exception of an unknown type";
  }
  ranks.agree(failure);
  return std::move(*result); // NOLINT(bugprone-unchecked-optional-access): the agreement throws if there is none.
}

} // namespace detail

/// Returns `f()`, which must not communicate, such as the reading of a graph. All ranks call it, and if `f` throws on
/// any, all throw an Error with its message.
template <std::invocable F> auto together(MPI_Comm comm, F f) {
  if constexpr (std::is_void_v<std::invoke_result_t<F>>) {
    detail::agreed(comm, [&](const detail::Ranks& /*ranks*/) {
      f();
      return true;
    });
  } else {
    return detail::agreed(comm, [&](const detail::Ranks& /*ranks*/) { return f(); });
  }
}

} // namespace cobble::mpi
