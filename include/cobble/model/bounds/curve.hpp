#pragma once

#include <cobble/base/index.hpp>

#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cobble::model {

/// A size of buffer, and the least traffic that a mapping reaches with it.
struct CurvePoint {
  Index buffer_words = 0; ///< The buffer's size.
  double traffic = 0;     ///< Loads plus stores, in words.
  std::string mapping;    ///< The loops and tiles that reach it.
};

/// For each size of buffer, the least traffic among the mappings that were offered. That is no proof of the least.
class TrafficCurve {
public:
  /// `describe()` gives the mapping's text, and is called only if no other is as good.
  template <class Describe> void offer(Index buffer_words, double traffic, Describe describe) {
    auto larger = points_.upper_bound(buffer_words);
    if (larger != points_.begin() && std::prev(larger)->second.traffic <= traffic) return;
    while (larger != points_.end() && larger->second.traffic >= traffic) larger = points_.erase(larger);
    points_[buffer_words] = {buffer_words, traffic, describe()};
  }

  /// Each has a larger buffer and less traffic than the one before.
  [[nodiscard]] std::vector<CurvePoint> points() const {
    std::vector<CurvePoint> all;
    all.reserve(points_.size());
    for (const auto& [words, point] : points_) all.push_back(point);
    return all;
  }

  /// The best that fits, if any does.
  [[nodiscard]] std::optional<CurvePoint> at(Index buffer_words) const {
    const auto larger = points_.upper_bound(buffer_words);
    if (larger == points_.begin()) return std::nullopt;
    return std::prev(larger)->second;
  }

private:
  std::map<Index, CurvePoint> points_;
};

} // namespace cobble::model
