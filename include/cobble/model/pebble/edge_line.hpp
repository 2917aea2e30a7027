#pragma once

// The lines of a DAG's edge list.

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
  EdgeLine(std::string_view text, bool under_header) : text_(text), bare_(outside_quotes_and_brackets(text)) {
    std::size_t end = bare_.size();
    if (under_header) {
      end = bare_.starts_with("# ") ? 0 : end;
    } else if (bare_.starts_with('#') && !bare_.starts_with("#N/A")) {
      end = 0;
    } else {
      end = bare_.substr(0, std::min(bare_.find(" #"), bare_.find("\t#"))).find_last_not_of(" \t;") + 1;
    }
    bare_.resize(end);
    for (const std::string_view separator : {"->", under_header ? "\t" : ",", ",", ";"})
      if (bare_.find(separator) != std::string::npos) {
        has_arrow_ = separator == "->";
        split_at(separator);
        return;
      }
    split_at_blanks();
  }

  [[nodiscard]] bool is_blank() const { return names_.empty(); }

  [[nodiscard]] std::optional<EdgeColumns> as_header() const {
    std::vector<std::string> row = names_;
    for (std::string& name : row)
      for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    const auto column = [&](const char* name) {
      return static_cast<std::size_t>(std::find(row.begin(), row.end(), name) - row.begin());
    };
    for (const auto& [operand, user] :
         {std::pair{"from", "to"}, {"source", "target"}, {"src", "dst"}, {"operand", "user"}})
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

  void split_at(std::string_view separator) {
    for (std::size_t first = 0; first <= bare_.size();) {
      const std::size_t end = std::min(bare_.find(separator, first), bare_.size());
      add_name(first, end);
      first = end + separator.size();
    }
    while (!names_.empty() && names_.back().empty()) names_.pop_back();
  }

  void split_at_blanks() {
    for (std::size_t end = 0, first = 0; (first = bare_.find_first_not_of(" \t", end)) != std::string::npos;) {
      end = std::min(bare_.find_first_of(" \t", first), bare_.size());
      add_name(first, end);
    }
  }

  void add_name(std::size_t first, std::size_t end) {
    std::string_view name = text_.substr(first, end - first);
    name = name.substr(0, name.find_last_not_of(" \t") + 1);
    name.remove_prefix(std::min(name.find_first_not_of(" \t"), name.size()));
    names_.emplace_back(name);
    if (name.size() < 2 || name.front() != '"' || name.back() != '"') {
      // Beside an arrow, these are the marks of a longer arrow, or of DOT's attributes.
      is_malformed_ |=
          name.starts_with('"') || (has_arrow_ && (name.ends_with('-') || name.find(" [") != std::string::npos));
      return;
    }
    names_.back().clear();
    for (std::size_t i = 1; i + 1 < name.size(); ++i) {
      names_.back() += name[i];
      if (name[i] == '"') is_malformed_ |= name[++i] != '"'; // Two stand for one.
    }
  }

  std::string_view text_;
  std::string bare_;
  std::vector<std::string> names_;
  bool has_arrow_ = false;
  bool is_malformed_ = false;
};

} // namespace cobble::detail
