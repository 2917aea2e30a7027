#pragma once

#include <cobble/base/report.hpp>

#include <utility>

namespace cobble {

/// Which kernels a call may take.
enum class Path {
  automatic, ///< The fastest kernel that the back end has for these arguments.
  portable,  ///< The kernel made of team blocks alone, on any back end.
};

/// The options of a call that has none of its own. Fields keep this order.
struct Options {
  Path path = Path::automatic; ///< Which kernels it may take.
  Report* report = nullptr;    ///< If given, it gets what was done.
};

namespace detail {

/// What each family's `_tuned` function returns: null if it ran a kernel, or else why the portable one must.
using Declined = const char*;
inline constexpr Declined no_tuned_kernel = "this back end has no tuned kernel for it";

/// A public call in progress, as its checks, kernel choice and report need it.
struct Call {
  template <class CallOptions>
  Call(const char* call_name, const CallOptions& options)
      : name(call_name), path(options.path), report(options.report), scope_(call_name) {}

  [[nodiscard]] bool wants_report() const { return reported && (report != nullptr || tracing()); }

  /// The same call, for a step beside its main kernel.
  [[nodiscard]] Call unreported() const {
    Call step = *this;
    step.reported = false;
    return step;
  }

  /// The same call, for each of several passes. `total` gets the first one's report, with the traffic of all.
  [[nodiscard]] Call adding_to(Report& total) const {
    Call pass = *this;
    pass.passes = &total;
    return pass;
  }

  [[gnu::cold]] void publish(Report made) const {
    made.call = name;
    if (passes != nullptr) return add_pass(std::move(made));
    if (tracing()) trace(made);
    if (report != nullptr) *report = std::move(made);
  }

  void publish_no_kernel(const char* reason) const {
    if (!wants_report()) return;
    Report made;
    made.kernel = "none";
    made.reason = reason;
    publish(std::move(made));
  }

  [[nodiscard]] const char* why_portable() const {
    return path == Path::portable ? "the portable path was asked for" : no_tuned_kernel;
  }

  /// Calls a family's `_tuned` function, unless the portable path was asked for.
  template <class Tuned> [[nodiscard]] Declined try_tuned(Tuned tuned) const {
    return path == Path::portable ? why_portable() : tuned();
  }

  const char* name;
  Path path;
  Report* report;
  bool reported = true;
  Report* passes = nullptr;

private:
  void add_pass(Report made) const {
    if (passes->call.empty()) {
      *passes = std::move(made);
      return;
    }
    passes->traffic_bytes += made.traffic_bytes;
    passes->memory_traffic_bytes += made.memory_traffic_bytes;
  }

  CallScope scope_;
};

} // namespace detail
} // namespace cobble
