#pragma once

// The rows and fields of a text table, separated by blanks or by a delimiter as in CSV.

#include <cobble/base/fields.hpp>
#include <cobble/graph/io/text_file.hpp>

#include <deque>
#include <vector>

namespace cobble::graph::detail {

using Fields = std::vector<std::string_view>;

inline bool starts_as_spreadsheet_error(std::string_view text) {
  constexpr std::string_view errors[] = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
  return text.starts_with('#') && std::any_of(std::begin(errors), std::end(errors),
                                              [&](std::string_view error) { return text.starts_with(error); });
}

inline bool is_comment(std::string_view line) {
  line = trimmed(line);
  return (line.starts_with('#') && !starts_as_spreadsheet_error(line)) || line.starts_with('%') ||
         line.starts_with("//");
}

/// `text` without the ".0" that a spreadsheet or data frame adds to an integer.
inline std::string_view without_zero_fraction(std::string_view text) {
  const std::size_t point = text.find_last_not_of('0');
  return point != std::string_view::npos && point > 0 && point + 1 < text.size() && text[point] == '.'
             ? text.substr(0, point)
             : text;
}

/// An integer of any size.
inline bool is_integer(std::string_view text) {
  text = without_zero_fraction(text);
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

/// Whether a spreadsheet would evaluate the text, once any apostrophes before it are gone.
inline bool is_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos &&
         !is_integer(text);
}

inline std::string as_quoted_field(std::string_view text) {
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

/// Splits lines into fields. A quoted field may hold delimiters, doubled quotes and line breaks.
class Splitter {
public:
  static constexpr char blanks = ' ';

  Splitter(const TextFile& file, char delimiter) : file_(&file), delimiter_(delimiter) {}

  /// The fields of the row that starts on `line`, less empty ones at its end. It takes further lines from
  /// `rest` while a quote is open, and is false if that is never closed. Fields last as long as the splitter.
  bool try_split(const Line& line, Lines& rest, Fields& fields) {
    fields.clear();
    // A hand-edited line of a tab-separated file often has spaces.
    const bool by_blanks =
        delimiter_ == blanks || (delimiter_ == '\t' && line.text.find('\t') == std::string_view::npos);
    Dialect dialect{by_blanks, delimiter_, rest, fields, kept_};
    if (!split_fields(line.text, dialect)) return false;
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return true;
  }

  void split(const Line& line, Lines& rest, Fields& fields) {
    if (!try_split(line, rest, fields))
      file_->refuse_line(line, "a quoted field does not end in a quote and a separator");
  }

  [[nodiscard]] char delimiter() const { return delimiter_; }

  /// A field without the apostrophe that keeps a formula as text in CSV.
  [[nodiscard]] std::string_view name_in(std::string_view field) const {
    return delimiter_ == ',' && field.starts_with('\'') && is_like_formula(field.substr(1)) ? field.substr(1) : field;
  }

private:
  struct Dialect {
    [[nodiscard]] std::size_t separator_length(std::string_view text) const {
      return (by_blanks ? is_blank(text.front()) : text.front() == delimiter) ? 1 : 0;
    }
    [[nodiscard]] bool is_comment(std::string_view text) const {
      return by_blanks && text.front() == '#' && fields.size() >= 2;
    }

    bool next_line(std::string_view& text) {
      Line next;
      if (!rest.next(next)) return false;
      text = next.text;
      return true;
    }

    void add(std::string_view field) { fields.push_back(field); }
    void add_quoted(std::string start, std::string_view end) {
      add(trimmed(start.empty() ? end : kept.emplace_back(std::move(start += end))));
    }

    bool by_blanks;
    char delimiter;
    Lines& rest;
    Fields& fields;
    std::deque<std::string>& kept;
  };

  const TextFile* file_;
  char delimiter_;
  std::deque<std::string> kept_;
};

struct Row {
  Line line;
  Fields fields;
};

/// The first rows that are neither empty nor comments. One that cannot be split counts as one field.
inline std::vector<Row> sample_rows(const TextFile& file, Splitter& splitter) {
  constexpr std::size_t enough = 100;
  std::vector<Row> rows;
  Lines lines = file.lines();
  for (Row row; rows.size() < enough && lines.next(row.line);) {
    if (is_comment(row.line.text)) continue;
    if (Lines after = lines; splitter.try_split(row.line, after, row.fields)) {
      lines = after;
    } else {
      row.fields = {row.line.text};
    }
    if (!row.fields.empty()) rows.push_back(row);
  }
  return rows;
}

/// The delimiter that gives most of the first rows two fields, and better still, two integers.
inline char sniff_delimiter(const TextFile& file) {
  char best = Splitter::blanks;
  std::ptrdiff_t best_score = 0;
  for (const char delimiter : {';', ',', '|', '\t', Splitter::blanks}) {
    Splitter splitter(file, delimiter);
    const std::vector<Row> rows = sample_rows(file, splitter);
    std::ptrdiff_t split = 0;
    std::ptrdiff_t numeric = 0;
    for (const auto& [line, fields] : rows) {
      if (fields.size() < 2 || (delimiter == '\t' && line.text.find('\t') == std::string_view::npos)) continue;
      ++split;
      numeric += is_integer(fields[0]) && is_integer(fields[1]) ? 1 : 0;
    }
    // Tabs are seldom part of a field, so they win ties. Blanks often are, so they need integers to win.
    const std::ptrdiff_t score =
        delimiter == Splitter::blanks ? 2 * numeric + split : 2 * (numeric + split) + (delimiter == '\t' ? 1 : 0);
    if (split > 0 && score > best_score) {
      best = delimiter;
      best_score = score;
    }
  }
  return best;
}

} // namespace cobble::graph::detail
