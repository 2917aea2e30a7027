#pragma once

#include <cobble/graph/pattern/pattern.hpp>

#include <chrono>
#include <concepts>
#include <iomanip>

namespace cobble::graph {

/// A length of time: a number in the unit of the graph's times or, where those are dates, text such as `15m` or `7d`.
class Duration {
public:
  /// No limit.
  Duration() = default;

  /// From text, with or without a unit.
  Duration(const char* text) : text_(text) {}
  /// The same from a string.
  Duration(std::string text) : text_(std::move(text)) {}
  /// A whole number of the times' unit.
  template <std::integral T> Duration(T number) : text_(std::to_string(number)) {}
  /// Any number of that unit.
  template <std::floating_point T>
  Duration(T number) : text_(detail::join(std::setprecision(std::numeric_limits<T>::digits10), number)) {}
  /// For times that are dates.
  template <std::integral Rep, class Period>
  Duration(std::chrono::duration<Rep, Period> length)
      : text_(Period::den == 1
                  ? detail::join(length.count() * Period::num, 's')
                  : detail::join(std::chrono::duration_cast<std::chrono::nanoseconds>(length).count(), "ns")) {}

  /// Empty for no limit.
  [[nodiscard]] const std::string& text() const { return text_; }

private:
  std::string text_;
};

/// A pattern, and what else a match must meet. A call takes it in place of a pattern. Fields keep this order.
struct Query {
  Pattern pattern;                     ///< What to look for.
  Duration within = {};                ///< The most that a match's last time may exceed its first.
  bool ties = false;                   ///< Rows with equal times count as rising in the order of the table.
  bool any_order = false;              ///< A match is a set of rows, and not a sequence in time.
  std::vector<std::string> where = {}; ///< Conditions such as `value >= 100` or `v0.country != v2.country`.
};

/// A query with a device function `keep(const Match&)`, which sees each partial match and says whether to go on.
template <class Keep> struct PrunedQuery {
  Query query; ///< All that a match must meet but `keep`.
  Keep keep;   ///< False ends the search of a partial match.
};

/// The query whose matches, and all the parts of them that the search goes through, pass `keep`. For a Multigraph.
template <class Keep> PrunedQuery<Keep> pruned(Query query, const Keep& keep) { return {std::move(query), keep}; }

} // namespace cobble::graph
