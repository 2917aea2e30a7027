#pragma once

#include <cobble/base/index.hpp>
#include <cobble/view/scalar.hpp>

namespace cobble::detail {

/// The indices from `first` up to `end`.
struct Span {
  [[nodiscard]] Index count() const { return end - first; }
  [[nodiscard]] bool has(Index i) const { return i >= first && i < end; }
  [[nodiscard]] Span grown(Index by) const { return {first - by, end + by}; }

  /// If it is empty, it still lies within this one.
  [[nodiscard]] Span within(Span other) const {
    const Index from = clamped(other.first, first, end);
    return {from, clamped(other.end, from, end)};
  }

  bool operator==(const Span&) const = default;

  Index first = 0;
  Index end = 0;
};

} // namespace cobble::detail
