#pragma once

// Lines of blank-separated words, as Matrix Market, METIS and .lg files have.

#include <cobble/graph/io/table.hpp>

namespace cobble::graph::detail {

/// A line's words, one at a time.
class Words {
public:
  Words(const TextFile& file, const Line& line) : file_(file), line_(line), rest_(trimmed(line.text)) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  /// Empty at the end of the line.
  std::string_view word() {
    std::size_t end = 0;
    while (end < rest_.size() && !is_blank(rest_[end])) ++end;
    const std::string_view taken = rest_.substr(0, end);
    while (end < rest_.size() && is_blank(rest_[end])) ++end;
    rest_.remove_prefix(end);
    return taken;
  }

  /// The next word, which must be an integer from `least` to `most`. `what` names it in the error.
  std::uint64_t number(const char* what, std::uint64_t least = 0, std::uint64_t most = ~std::uint64_t{0}) {
    const std::string_view text = word();
    if (text.empty()) file_.refuse_line(line_, in_quotes(line_.text), " ends before its ", what);
    auto value = parsed_integer<std::uint64_t>(text);
    if (!value) value = parsed_integer<std::uint64_t>(without_zero_fraction(text));
    if (!value || *value < least || *value > most)
      file_.refuse_line(line_, "the ", what, " must be an integer from ", least, " to ", most, ", not ",
                        in_quotes(text));
    return *value;
  }

  /// How many words were left.
  int skip_rest() {
    int count = 0;
    for (; !empty(); ++count) word();
    return count;
  }

private:
  const TextFile& file_;
  Line line_;
  std::string_view rest_;
};

/// Moves to the next line that is neither blank nor a comment.
inline bool next_content(Lines& lines, Line& line) {
  while (lines.next(line))
    if (!trimmed(line.text).empty() && !is_comment(line.text)) return true;
  return false;
}

/// The vertices that a header is believed to have, so that a short file cannot claim much memory.
inline std::uint64_t believable_vertices(const TextFile& file) {
  return std::min<std::uint64_t>(std::max<std::uint64_t>(file.size(), 1 << 20), most_vertices);
}

} // namespace cobble::graph::detail
