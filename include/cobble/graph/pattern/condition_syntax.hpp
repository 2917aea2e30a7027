#pragma once

// The syntax of conditions: two sums of columns and numbers with a comparison between, or a column of text and a text.
// It is read against the graph's own names, which may therefore hold spaces and signs.

#include <cobble/graph/pattern/condition.hpp>
#include <cobble/graph/pattern/labels.hpp>
#include <cobble/graph/storage/date.hpp>

namespace cobble::graph::detail {

struct ParsedCondition {
  Condition condition;
  std::string text;
  std::optional<std::string> wanted_text = {}; ///< That cells are compared with.

  /// It looks at every text of the tables.
  [[nodiscard]] std::string note(const Tables& tables) const {
    return wanted_text ? note_on_text("cell", *wanted_text, *tables.texts) : "";
  }
};

class ConditionParser {
public:
  /// Only so many of a pattern's edges and vertices may be named.
  ConditionParser(const char* call, const Tables& tables, std::string_view text, int edges, int vertices)
      : call_(call), tables_(tables), text_(trimmed(text)), edges_(edges), vertices_(vertices) {}

  ParsedCondition parse() && {
    std::string_view rest = text_;
    while (!rest.empty() && std::string_view("<>=!").find(rest.front()) == std::string_view::npos)
      if (!take_quoted(rest)) rest.remove_prefix(1);
    const std::string_view left = trimmed(text_.substr(0, text_.size() - rest.size()));
    take_comparison(rest);
    const std::string_view right = trimmed(rest);
    if (!compare_texts(left, right) && (starts_with_column(left) || !compare_texts(right, left))) {
      read_sum(left, 1);
      read_sum(right, -1);
      check_units();
    }
    if (made_.size == 0) refuse(text_, "it names no column");
    scale_to_integers();
    return {made_, std::string(text_), wanted_text_};
  }

private:
  static constexpr const char* plain_numbers = "a condition has no division, percent, brackets or currency; write "
                                               "numbers as 5000 or 0.9, and dates as 2022-09-01";

  struct Reference {
    const TableColumn* column;
    bool of_vertex;
    int subject;
  };

  /// A number, times a column unless that is null.
  struct Product {
    Decimal number;
    const TableColumn* column;
    std::string_view place;
    bool is_time = false; ///< The number is a date, or has a unit.
  };

  template <class... Parts> [[noreturn]] void refuse(std::string_view place, const Parts&... parts) const {
    const auto characters = std::count_if(text_.begin(), text_.begin() + (place.data() - text_.data()),
                                          [](char c) { return (c & 0xC0) != 0x80; });
    fail(call_, "bad condition: ", parts..., "\n  ", text_, "\n  ",
         std::string(static_cast<std::size_t>(characters), ' '), '^');
  }

  static std::optional<std::string_view> take_quoted(std::string_view& rest) {
    if (rest.empty() || std::string_view("\"'`").find(rest.front()) == std::string_view::npos) return std::nullopt;
    const std::size_t end = rest.find(rest.front(), 1);
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view inside = rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    return inside;
  }

  static std::string_view unquoted(std::string_view text) {
    std::string_view rest = text;
    const std::optional<std::string_view> inside = take_quoted(rest);
    return inside && rest.empty() ? *inside : text;
  }

  void take_comparison(std::string_view& rest) {
    using C = Condition;
    constexpr std::pair<std::string_view, unsigned> comparisons[] = {{"==", C::equal},
                                                                     {"!=", C::below | C::above},
                                                                     {"<>", C::below | C::above},
                                                                     {"<=", C::below | C::equal},
                                                                     {">=", C::above | C::equal},
                                                                     {"<", C::below},
                                                                     {">", C::above},
                                                                     {"=", C::equal}};
    comparison_ = rest;
    for (const auto& [symbol, signs] : comparisons) {
      made_.signs = signs;
      if (take_prefix(rest, symbol)) return;
    }
    refuse(rest, "one of <, <=, ==, !=, >= and > should come here");
  }

  /// The column with the longest name that `rest` starts with. Each also goes by `column1` and so on, and one by
  /// `time`.
  const TableColumn* take_name(std::string_view& rest, bool of_vertex) const {
    std::string_view after = rest;
    const std::optional<std::string_view> quoted = take_quoted(after);
    const std::string text = lowered(quoted.value_or(rest));
    const std::vector<TableColumn>& columns = of_vertex ? tables_.vertices : tables_.rows;
    const TableColumn* found = nullptr;
    std::size_t length = 0;
    const auto offer = [&](const std::string& name, const TableColumn& column, bool is_own) {
      const bool ends =
          text.size() == name.size() || (!quoted && text.size() > name.size() && !is_word_character(text[name.size()]));
      if (!text.starts_with(name) || !ends || name.size() < length) return;
      if (name.size() == length && is_own)
        refuse(rest, "several columns have this name; call one by its position, as in column",
               &column - columns.data() + 1);
      if (std::exchange(length, name.size()) < name.size()) found = &column;
    };
    for (const TableColumn& column : columns) offer(lowered(column.name), column, true);
    for (const TableColumn& column : columns) offer(join("column", &column - columns.data() + 1), column, false);
    if (!of_vertex && tables_.time >= 0) offer("time", columns[static_cast<std::size_t>(tables_.time)], false);
    // The clock of `Date+Time` is of no use alone.
    if (!of_vertex && tables_.time >= 0 && found != nullptr && found->kind == CellKind::text &&
        lowered(found->name) == "time")
      found = &columns[static_cast<std::size_t>(tables_.time)];
    if (found != nullptr) rest = quoted ? after : rest.substr(length);
    return found;
  }

  /// A column's name, with `e0.` or `v0.` before it for that of one edge or vertex.
  std::optional<Reference> take_reference(std::string_view& rest) const {
    for (const bool of_vertex : {false, true})
      if (const TableColumn* column = take_name(rest, of_vertex)) return Reference{column, of_vertex, every};
    std::string_view after = rest;
    const bool of_vertex = take_prefix(after, 'v') || take_prefix(after, 'V');
    if (!of_vertex && !take_prefix(after, 'e') && !take_prefix(after, 'E')) return std::nullopt;
    const std::optional<int> subject = parsed_integer<int>(take_digits(after));
    if (!subject || !take_prefix(after, '.')) return std::nullopt;
    const int count = of_vertex ? vertices_ : edges_;
    if (count == 0 && !of_vertex)
      refuse(rest,
             "a condition on one edge needs a graph that keeps its rows: give a time column, or ask for any order");
    if (*subject >= count)
      refuse(rest, "the pattern's ", of_vertex ? "vertices are v0 to v" : "edges are e0 to e", count - 1);
    const TableColumn* column = take_name(after, of_vertex);
    if (column == nullptr) refuse_name(after, !of_vertex, of_vertex);
    rest = after;
    return Reference{column, of_vertex, *subject};
  }

  [[nodiscard]] bool starts_with_column(std::string_view side) const { return take_reference(side).has_value(); }

  [[noreturn]] void refuse_name(std::string_view place, bool among_rows, bool among_vertices) const {
    std::string_view after = place;
    const std::string_view name = take_quoted(after).value_or(trimmed(place.substr(0, place.find_first_of("*+-<>=!"))));
    if (name.empty()) refuse(place, "a column or a number should come here");
    if (name.starts_with('$') || name.starts_with('(')) refuse(place, plain_numbers);
    if (name.size() > 1 && name[0] == 'v' && parsed_integer<int>(name.substr(1)))
      refuse(place, "a vertex is compared by a column of ids, as in e0.from == A17 or v0.id == A17");
    std::string known;
    if (among_rows)
      known = tables_.rows.empty()
                  ? "; the graph keeps no rows: a Graph takes conditions on them when it is read from an edge list"
                  : "; the rows have " + listed_in_quotes(names_of(tables_.rows, true));
    if (among_vertices && !(among_rows && tables_.vertices.empty()))
      known += tables_.vertices.empty() ? "; the graph has no table of vertices"
                                        : "; the vertices have " + listed_in_quotes(names_of(tables_.vertices, true));
    refuse(place, "there is no column ", in_quotes(name), known);
  }

  void add_term(const Reference& reference, const Decimal& factor, std::string_view place) {
    if (reference.column->kind == CellKind::unread)
      refuse(place, "the graph does not keep column ", in_quotes(reference.column->name),
             "; give the condition to the call that reads it too");
    if (made_.size == Condition::most_terms) refuse(place, "it may name up to ", Condition::most_terms, " columns");
    made_.terms[made_.size++] = {Column(*reference.column), reference.of_vertex, reference.subject};
    products_.push_back({factor, reference.column, place});
  }

  [[noreturn]] void refuse_text(const TableColumn& column, std::string_view place) const {
    if (!column.fault.empty()) fail(call_, column.fault, "; if the column is text, name it among the text columns");
    refuse(place, "column ", in_quotes(column.name), " holds text, which compares only with other text, by == or !=");
  }

  /// False unless `side` is one column of text. The other side is then another, or a text, which quotes make certain.
  bool compare_texts(std::string_view side, std::string_view other) {
    std::string_view rest = side;
    const std::optional<Reference> reference = take_reference(rest);
    if (!reference || !rest.empty() || reference->column->kind != CellKind::text) return false;
    const TableColumn& column = *reference->column;
    const bool is_quoted = unquoted(other) != other && !other.starts_with('`');
    const bool is_equality = made_.signs == Condition::equal || made_.signs == (Condition::below | Condition::above);
    rest = other;
    const std::optional<Reference> second = is_quoted ? std::nullopt : take_reference(rest);
    const bool are_columns = second && rest.empty();
    const bool needs_numbers = are_columns || (!is_quoted && (parsed_decimal(other) || DateParser::year_first(other)));
    if (!column.is_blank && (!is_equality || (needs_numbers && !column.fault.empty())))
      refuse_text(column, comparison_);
    add_term(*reference, {1}, side);
    if (are_columns) {
      if (second->column->kind != CellKind::text && !column.is_blank)
        refuse(other, "column ", in_quotes(column.name), " holds text, but this one does not; for a text, use quotes");
      add_term(*second, {-1}, other);
    } else {
      subtract_text(other, is_quoted);
    }
    return true;
  }

  void subtract_text(std::string_view written, bool is_quoted) {
    if (written.empty()) refuse(written, "a text should come here");
    if (const std::size_t sign = written.find_first_of("<>=\""); !is_quoted && sign != std::string_view::npos)
      refuse(written.substr(sign), "give each comparison as a condition of its own, or put this text in quotes");
    const Index code = tables_.texts->find(unquoted(written));
    if (!products_[0].column->is_blank) wanted_text_ = unquoted(written);
    products_.push_back({{-code}, nullptr, written});
  }

  void read_sum(std::string_view rest, int sign) {
    if (const std::optional<Date> date = DateParser::year_first(unquoted(rest)))
      return products_.push_back({date->seconds * Decimal{sign}, nullptr, rest, true});
    for (bool is_first = true; is_first || !rest.empty(); is_first = false) {
      if (!rest.empty() && std::string_view(",/%").find(rest.front()) != std::string_view::npos)
        refuse(rest, plain_numbers);
      const bool subtracts = take_prefix(rest, '-');
      if (!subtracts && !take_prefix(rest, '+') && !is_first)
        refuse(rest, "+, -, * or the end should come here; give each comparison as a condition of its own");
      read_product(rest, subtracts ? -sign : sign);
    }
  }

  void read_product(std::string_view& rest, int sign) {
    Product product{{sign}, nullptr, trimmed(rest)};
    std::optional<Reference> reference;
    for (bool more = true; more; rest = trimmed(rest), more = take_prefix(rest, '*')) {
      const std::string_view place = rest = trimmed(rest);
      if (take_number(rest, product)) continue;
      if (reference) refuse(place, "a column can only be multiplied by a number");
      reference = take_reference(rest);
      if (!reference) refuse_name(place, true, true);
      if (reference->column->kind == CellKind::text && !reference->column->is_blank)
        refuse_text(*reference->column, place);
    }
    reference ? add_term(*reference, product.number, product.place) : products_.push_back(product);
  }

  static bool take_number(std::string_view& rest, Product& product) {
    std::string_view after = rest;
    const std::optional<Decimal> number = take_decimal(after);
    const std::optional<Decimal> unit = number ? take_time_unit(after) : std::nullopt;
    if (!number || (!after.empty() && is_word_character(after.front()))) return false;
    product.number = product.number * *number * unit.value_or(Decimal{1});
    product.is_time = product.is_time || unit;
    rest = after;
    return true;
  }

  /// Dates go with dates and lengths of time, and numbers with numbers.
  void check_units() const {
    const auto columns_of = [&](CellKind kind) {
      return std::count_if(products_.begin(), products_.end(),
                           [&](const Product& p) { return p.column && p.column->kind == kind; });
    };
    const auto has_column = [&](CellKind kind) { return columns_of(kind) > 0; };
    if (products_.size() == 2 && columns_of(CellKind::date) == 1 && has_column(CellKind::number))
      refuse(comparison_, "one side is a date, and the other a number");
    for (const Product& product : products_) {
      if (product.column != nullptr || (product.number.digits == 0 && !product.is_time)) continue;
      if (has_column(CellKind::date) && !product.is_time)
        refuse(product.place, "dates compare with a date such as 2022-09-01, or differ by a time such as 15m or 7d");
      if (!has_column(CellKind::date) && has_column(CellKind::number) && product.is_time)
        refuse(product.place, "the columns hold numbers, not dates, so give a number in their own unit");
    }
  }

  /// Multiplies the sum by the power of ten that makes it one of integers. Where they would not fit, it is of doubles.
  void scale_to_integers() {
    const auto decimals_of = [](const Product& product) {
      return product.column != nullptr ? product.column->decimals : 0;
    };
    int decimals = 0;
    for (const Product& product : products_)
      decimals = std::max(decimals, decimals_of(product) - product.number.exponent);
    constexpr std::int64_t largest_factor = std::int64_t{1} << 56; // So that 128 products cannot overflow.
    ConditionTerm* term = made_.terms;
    for (const Product& product : products_) {
      const Decimal& number = product.number;
      const Decimal scaled = product.column != nullptr ? number : Decimal{1, number.exponent, number.is_exact};
      const std::int64_t factor = scaled.in_units(decimals - decimals_of(product)).value_or(largest_factor);
      made_.is_real =
          made_.is_real || std::abs(factor) >= largest_factor || (product.column != nullptr && product.column->is_real);
      if (product.column != nullptr) {
        term->factor = factor;
        (term++)->real_factor = number.real();
      } else {
        made_.constant += signed_tally(factor) * signed_tally(number.digits);
        made_.real_constant += number.real();
      }
    }
  }

  const char* call_;
  const Tables& tables_;
  std::string_view text_;
  int edges_;
  int vertices_;
  std::string_view comparison_;
  std::vector<Product> products_;
  Condition made_;
  std::optional<std::string> wanted_text_;
};

} // namespace cobble::graph::detail
