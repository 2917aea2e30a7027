#pragma once

// Turns a file's vertex ids into dense indices. Memory follows the number of ids, never their size.

#include <cobble/graph/io/options.hpp>
#include <cobble/graph/io/table.hpp>

#include <unordered_map>

namespace cobble::graph::detail {

/// The value of an id that is written exactly as Cobble would print it, give or take a ".0".
inline std::optional<std::uint64_t> plain_number(std::string_view id) {
  if (id.size() > 1 && id[0] == '0' && id[1] != '.') return std::nullopt;
  if (const auto number = parsed_integer<std::uint64_t>(id)) return number;
  return parsed_integer<std::uint64_t>(without_zero_fraction(id));
}

inline void check_vertex_count(const TextFile& file, std::size_t count) {
  if (count > static_cast<std::size_t>(most_vertices))
    file.refuse("it has more than ", most_vertices, " vertices, which is the limit");
}

/// Indices follow the ids' order, so that ids from 0 without gaps are kept. `ids` holds each edge's two ends.
inline EdgeList numbered_edges(const TextFile& file, const std::vector<std::uint64_t>& ids) {
  EdgeList list;
  std::vector<std::uint64_t>& numbers = list.names.numbers;
  std::vector<Vertex> index_of;
  if (const std::uint64_t largest = ids.empty() ? 0 : *std::max_element(ids.begin(), ids.end());
      largest < 2 * ids.size()) {
    index_of.resize(largest + 1);
    for (const std::uint64_t id : ids) index_of[id] = 1;
    for (std::uint64_t id = 0; id <= largest; ++id) {
      if (index_of[id] == 0) continue;
      index_of[id] = static_cast<Vertex>(numbers.size());
      numbers.push_back(id);
    }
  } else {
    numbers = ids;
    std::sort(numbers.begin(), numbers.end());
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    numbers.shrink_to_fit();
  }
  check_vertex_count(file, numbers.size());

  const auto index = [&](std::uint64_t id) {
    return index_of.empty()
               ? static_cast<Vertex>(std::lower_bound(numbers.begin(), numbers.end(), id) - numbers.begin())
               : index_of[id];
  };
  list.vertices = std::ssize(numbers);
  list.sources.reserve(ids.size() / 2);
  list.targets.reserve(ids.size() / 2);
  for (std::size_t i = 0; i < ids.size(); i += 2) list.add(index(ids[i]), index(ids[i + 1]));
  return list;
}

/// Indices follow the order in which the ids first appear.
class TextIds {
public:
  /// Unless `as_written`, ids that spell integers must not be ambiguous.
  TextIds(const TextFile& file, bool as_written) : file_(file), as_written_(as_written) {}

  /// `id` must outlive this object.
  Vertex index(const Line& line, std::string_view id) {
    if (!as_written_ && is_integer(id)) id = without_zero_fraction(id);
    const auto [entry, is_new] = index_of_.try_emplace(id, static_cast<Vertex>(texts.size()));
    if (is_new) {
      if (!as_written_) check_spelling(line, id);
      texts.emplace_back(id);
      check_vertex_count(file_, texts.size());
    }
    return entry->second;
  }

  std::vector<std::string> texts;
  std::vector<std::string> notes;

private:
  void check_spelling(const Line& line, std::string_view id) {
    constexpr const char* remedy = "; if ids are text, set the names option";
    const std::size_t exponent = std::min(id.find("E+"), id.find("e+"));
    if (exponent != std::string_view::npos && is_digit(id[0]) && is_integer(id.substr(exponent + 1)))
      file_.refuse_line(line, "the id ", in_quotes(id), " looks like a number that a spreadsheet has rounded", remedy);
    if (starts_as_spreadsheet_error(id))
      file_.refuse_line(line, "the id ", in_quotes(id), " is a spreadsheet's error", remedy);
    if (!is_integer(id)) return note_case(id);
    const std::string digits(id.substr(std::min(id.find_first_not_of("+-0"), id.size())));
    const auto [earlier, is_new] =
        spelling_of_.try_emplace(id[0] == '-' && !digits.empty() ? '-' + digits : digits, id);
    if (!is_new)
      file_.refuse_line(line, "the ids ", in_quotes(earlier->second), " and ", in_quotes(id),
                        " may be one vertex or two", remedy);
  }

  void note_case(std::string_view id) {
    if (!notes.empty()) return;
    if (const auto [earlier, is_new] = spelling_of_.try_emplace(lowered(id), id); !is_new)
      notes.push_back(join("ids that differ only in case, such as ", in_quotes(earlier->second), " and ", in_quotes(id),
                           ", are different vertices"));
  }

  const TextFile& file_;
  bool as_written_;
  std::unordered_map<std::string_view, Vertex> index_of_;
  std::unordered_map<std::string, std::string_view> spelling_of_;
};

} // namespace cobble::graph::detail
