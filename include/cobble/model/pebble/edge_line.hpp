#pragma once

// The lines of a DAG's edge list.

#include <cobble/base/fields.hpp>

#include <algorithm>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cobble::detail {

/// A line ends with LF, CR LF or CR.
inline bool next_line(std::istream& in, std::string& line) {
  line.clear();
  char c = 0;
  while (in.get(c) && c != '\n' && c != '\r') line += c;
  if (!in) return !line.empty();
  if (c == '\r' && in.peek() == '\n') in.ignore();
  return true;
}

/// Where a row has its edge. Under a header that names them, other columns may stand beside these.
struct EdgeColumns {
  std::size_t operand = 0;
  std::size_t user = 1;
  std::size_t width = 2;
};

class EdgeLine {
public:
  /// Under a header each tab ends a column, and a name may hold `#`.
  EdgeLine(std::string_view text, bool under_header) {
    std::string bare = outside_quotes_and_brackets(text);
    std::size_t end = bare.size();
    if (under_header) {
      end = bare.starts_with("# ") ? 0 : end;
    } else if (bare.starts_with('#') && !bare.starts_with("#N/A")) {
      end = 0;
    } else {
      end = bare.substr(0, std::min(bare.find(" #"), bare.find("\t#"))).find_last_not_of(" \t;") + 1;
    }
    bare.resize(end);
    std::string_view separator;
    for (const std::string_view known : {"->", under_header ? "\t" : ",", ",", ";"})
      if (separator.empty() && bare.find(known) != std::string::npos) separator = known;
    has_arrow_ = separator == "->";
    Dialect dialect{separator.empty(), separator, bare, *this};
    is_malformed_ |= !split_fields(text.substr(0, end), dialect);
    while (!names_.empty() && names_.back().empty()) names_.pop_back();
  }

  [[nodiscard]] bool is_blank() const { return names_.empty() && !is_malformed_; }

  [[nodiscard]] std::optional<EdgeColumns> as_header() const {
    std::vector<std::string> row = names_;
    for (std::string& name : row) name = lowered(name);
    const auto column = [&](const char* name) {
      return static_cast<std::size_t>(std::find(row.begin(), row.end(), name) - row.begin());
    };
    constexpr const char* pairs[][2] = {{"from", "to"}, {"source", "target"}, {"src", "dst"}, {"operand", "user"}};
    for (const auto& [operand, user] : pairs)
      if (!has_arrow_ && std::max(column(operand), column(user)) < row.size())
        return EdgeColumns{column(operand), column(user), row.size()};
    return std::nullopt;
  }

  /// The operand and its user, unless the line is something else.
  [[nodiscard]] std::optional<std::pair<std::string, std::string>> edge(const EdgeColumns& columns) const {
    if (is_malformed_ || names_.size() <= std::max(columns.operand, columns.user) || names_.size() > columns.width ||
        names_[columns.operand].empty() || names_[columns.user].empty())
      return std::nullopt;
    return std::pair{names_[columns.operand], names_[columns.user]};
  }

private:
  /// The text with all else blotted out, so that separators are found only there.
  static std::string outside_quotes_and_brackets(std::string_view text) {
    std::string bare(text);
    bool is_quoted = false;
    int depth = 0;
    for (char& c : bare) {
      is_quoted = is_quoted != (c == '"');
      depth += is_quoted ? 0 : c == '[' || c == '(' ? 1 : c == ']' || c == ')' ? -1 : 0;
      if (is_quoted || depth > 0) c = '_';
    }
    return bare;
  }

  struct Dialect {
    [[nodiscard]] std::size_t separator_length(std::string_view rest) const {
      const std::string_view own = bare.substr(bare.size() - rest.size());
      if (by_blanks) return detail::is_blank(own.front()) ? 1 : 0;
      return own.starts_with(separator) ? separator.size() : 0;
    }
    static bool is_comment(std::string_view /*rest*/) { return false; }
    static bool next_line(std::string_view& /*text*/) { return false; }

    void add(std::string_view name) {
      line.names_.emplace_back(name);
      // Beside an arrow, these are the marks of a longer arrow, or of DOT's attributes.
      line.is_malformed_ |= line.has_arrow_ && (name.ends_with('-') || name.find(" [") != std::string::npos);
    }
    void add_quoted(std::string start, std::string_view end) { line.names_.push_back(std::move(start += end)); }

    bool by_blanks;
    std::string_view separator;
    std::string_view bare;
    EdgeLine& line;
  };

  std::vector<std::string> names_;
  bool has_arrow_ = false;
  bool is_malformed_ = false;
};

} // namespace cobble::detail
