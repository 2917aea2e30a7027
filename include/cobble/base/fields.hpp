#pragma once

// Splits a row of text into fields, with the quoting of CSV.

#include <cobble/base/text.hpp>

#include <utility>

namespace cobble::detail {

/// `text` starts with an opening quote, and is left after the closing one. Two quotes stand for one.
template <class Dialect> bool take_quoted(std::string_view& text, Dialect& dialect) {
  text.remove_prefix(1);
  std::string unescaped;
  while (true) {
    const std::size_t quote = text.find('"');
    if (quote == std::string_view::npos) {
      (unescaped += text) += '\n';
      if (!dialect.next_line(text)) return false;
    } else if (text.substr(quote).starts_with("\"\"")) {
      unescaped += text.substr(0, quote + 1);
      text.remove_prefix(quote + 2);
    } else {
      dialect.add_quoted(std::move(unescaped), text.substr(0, quote));
      text.remove_prefix(quote + 1);
      return true;
    }
  }
}

/// Hands each field of the row to the dialect, and is false if a quoted one does not end in a quote and a separator.
/// The dialect has:
///   by_blanks                whether the separators are blanks, of which a run counts as one
///   separator_length(rest)   that of the separator at the start of `rest`, or 0
///   is_comment(rest)         whether the row ends here, where a field would start
///   next_line(text)          goes on to the next line inside a quote, or is false
///   add(field)               takes a field without quotes
///   add_quoted(start, end)   takes one with quotes: the part that had to be copied, which is mostly empty, and the
///   rest
template <class Dialect> bool split_fields(std::string_view text, Dialect& dialect) {
  const auto separator_at = [&](std::size_t at) { return dialect.separator_length(text.substr(at)); };
  while (true) {
    while (!text.empty() && is_blank(text.front()) && (dialect.by_blanks || separator_at(0) == 0))
      text.remove_prefix(1);
    if (text.empty() || dialect.is_comment(text)) return true;
    const bool is_quoted = text.starts_with('"');
    if (is_quoted && !take_quoted(text, dialect)) return false;
    std::size_t end = 0;
    while (end < text.size() && separator_at(end) == 0) ++end;
    const std::string_view rest = trimmed(text.substr(0, end));
    if (is_quoted && !rest.empty()) return false;
    if (!is_quoted) dialect.add(rest);
    text.remove_prefix(end < text.size() ? end + separator_at(end) : end);
  }
}

} // namespace cobble::detail
