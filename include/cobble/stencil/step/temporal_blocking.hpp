#pragma once

// Temporal blocking: makes a stencil's steps in several passes over memory, and reports them as one call.

#include <cobble/backend/workspace.hpp>
#include <cobble/model/bounds/lower_bounds.hpp>
#include <cobble/stencil/step/params.hpp>

#include <optional>
#include <string>

namespace cobble::detail {

/// The bytes of `dense_fields`.
template <class Fields> Index dense_bytes(Index cells, unsigned chosen = ~0U) {
  Index bytes = 0;
  for_each_constant<Fields::size>(
      [&]<int K>() { bytes += ItemOf<K, Fields>::dense_bytes((chosen >> K & 1U) * cells); });
  return bytes;
}

/// Fields like those of a tuple, in the memory from `next`, which moves past the chosen ones. The others have none.
template <class Fields> auto dense_fields(std::byte*& next, const Index (&extent)[3], unsigned chosen = ~0U) {
  return tuple_from<Fields::size>([&]<int K>() {
    using Writable = typename ItemOf<K, Fields>::Writable;
    return (chosen >> K & 1U) != 0 ? Writable::dense(next, extent)
                                   : Writable{{nullptr, {extent[0], extent[1], extent[2]}}};
  });
}

template <class Fields> auto read_only_fields(const Fields& fields) {
  return tuple_from<Fields::size>([&]<int K>() { return item<K>(fields).read_only(); });
}

/// The passes take turns between temporary memory and, if they have room for the whole domain, the outputs.
template <class Exec, class Params> class TimeBlocks {
public:
  /// For at most `depth` steps at a time. A reduction needs the last step in a pass of its own.
  TimeBlocks(const Exec& exec, const Params& whole, Index steps, int depth, bool reduces)
      : whole_(whole), steps_(steps), fused_(reduces ? steps - 1 : steps), depth_(depth),
        passes_(ceil_div(fused_, depth) + steps - fused_), buffers_{whole.out, whole.out} {
    const auto& domain = item<0>(whole.in);
    const auto take = [&](int i) {
      std::byte* next = memory_[i].emplace(exec, dense_bytes<Outs>(domain.size())).data();
      buffers_[i] = dense_fields<Outs>(next, domain.extent);
    };
    if (passes_ > 1) take(1);
    if (passes_ > 2 && whole.size() != domain.size()) take(0);
  }

  /// Calls `pass(call, params, is_last)` until the steps are made.
  template <class Pass> void run(const Call& call, Pass pass) const {
    Report total;
    Params params = whole_;
    for (Index left = passes_ - 1; left >= 0; --left) {
      params.steps = static_cast<int>(clamped<Index>(fused_ - params.first_step, 1, depth_));
      params.out = left == 0 ? whole_.out : buffers_[left % 2];
      for (int i = 0; i < 3; ++i) params.dropped[i] = left == 0 ? whole_.dropped[i] : 0;
      pass(call.adding_to(total), params, left == 0);
      params.first_step += params.steps;
      if constexpr (Params::repeats)
        for_each_constant<Params::outputs>([&]<int K>() { item<K>(params.in) = item<K>(params.out).read_only(); });
    }
    if (call.wants_report()) call.publish(with_bounds(std::move(total)));
  }

private:
  using Outs = typename Params::OutFields;

  [[nodiscard]] Report with_bounds(Report total) const {
    model::StencilProblem problem{{}, steps_, Params::radius};
    double least = real(whole_.size()) * real(Params::in_bytes + Params::out_bytes);
    for (int i = 0; i < 3 && whole_.size() > 0; ++i) {
      if (Params::order().axis[i] < 0) continue;
      problem.extents.push_back(whole_.extent(i));
      // Where the outputs are smaller, the cells beyond them along each axis are read too.
      least +=
          real(whole_.size() / whole_.extent(i) * (whole_.axes[i].extent - whole_.extent(i)) * Params::windowed_bytes);
    }
    // The model's bound is for a field that is read through windows and fed back.
    constexpr Index word = Params::repeats ? FieldList<Outs>::bytes(Params::windowed) : 0;
    const auto bound = [&](Index bytes) {
      if (word == 0 || whole_.size() == 0) return least;
      const Index words = std::max<Index>(bytes / std::max<Index>(word, 1), 2 * Params::rank * Params::radius + 2);
      return std::max(model::stencil_bound(problem, words) * real(word), least);
    };
    if (total.kernel.empty()) total.kernel = "none";
    total.reason += join(total.reason.empty() ? "" : "; ", steps_, steps_ == 1 ? " step in " : " steps in ", passes_,
                         passes_ == 1 ? " trip" : " trips", " to memory");
    total.bound_bytes = bound(total.fast_bytes);
    total.memory_bound_bytes = bound(total.memory_fast_bytes);
    return total;
  }

  const Params& whole_;
  Index steps_;
  Index fused_;
  int depth_;
  Index passes_;
  std::optional<Workspace<std::byte, Exec>> memory_[2];
  Outs buffers_[2];
};

} // namespace cobble::detail
