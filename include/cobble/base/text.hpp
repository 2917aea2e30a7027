#pragma once

// Small helpers for reading text, free of the locale.

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace cobble::detail {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\r' || c == '\n'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Without blanks at either end, nor the no-break spaces that come with pasted text.
inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space)))
    text.remove_prefix(is_blank(text.front()) ? 1 : 2);
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space)))
    text.remove_suffix(is_blank(text.back()) ? 1 : 2);
  return text;
}

inline std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& c : lower)
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  return lower;
}

/// The integer that is all of `text`, if T can hold it.
template <class T> std::optional<T> parsed_integer(std::string_view text) {
  T value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// A user's text as a message shows it: short, and without control characters.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  for (char& c : shown)
    if (static_cast<unsigned char>(c) < 32) c = c == '\t' ? ' ' : '?';
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

} // namespace cobble::detail
