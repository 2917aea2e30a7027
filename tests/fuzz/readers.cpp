// A libFuzzer target for the graph readers, and the parsers of patterns and conditions. The first byte chooses what
// reads the rest. Any outcome but a sound result or a cobble::Error is a finding.

#include <cobble/graph/io/formats.hpp>
#include <cobble/graph/pattern/condition_list.hpp>
#include <cobble/graph/pattern/pattern.hpp>

#include <cstdlib>
#include <cstring>

namespace {

namespace cg = cobble::graph;
using namespace cg::detail;

void require(bool holds) {
  if (!holds) std::abort();
}

void check(const EdgeList& list) {
  require(list.sources.size() == list.targets.size());
  require(list.labels.empty() || std::ssize(list.labels) == list.vertices);
  for (const auto* ends : {&list.sources, &list.targets})
    for (const cg::Vertex v : *ends) require(v >= 0 && v < list.vertices && !list.names[v].empty());
}

void parse_pattern(const std::string& text) {
  const auto pattern = cg::Pattern::parse(text);
  try {
    require(cg::Pattern::parse(pattern.to_string()) == pattern);
  } catch (const cobble::Error&) {
    require(false);
  }
}

/// One byte for each value, so that good offsets are easy to find.
void read_arrays(const std::string& bytes) {
  const auto middle = bytes.begin() + std::ssize(bytes) / 2;
  if (middle == bytes.begin()) return;
  const std::vector<cobble::Index> offsets(bytes.begin(), middle);
  const std::vector<cg::Vertex> columns(middle, bytes.end());
  check_row_offsets("fuzz", offsets, std::ssize(columns));
  check_columns("fuzz", columns, 0, std::ssize(offsets) - 1);
  for (const cobble::Index offset : offsets) require(offset >= 0 && offset <= std::ssize(columns));
  for (const cg::Vertex column : columns) require(column >= 0 && column + 1 < std::ssize(offsets));
}

void read_labels(const std::string& bytes) {
  EdgeList list = read_text(TextFile("edges", "1 2\n2 30\n"), {});
  const TextFile file("labels", bytes);
  const cg::ReadOptions options{.label_column = bytes.size() % 2 == 0 ? "2" : ""};
  VertexTable table(file, list, options);
  table.give_columns();
  table.give_labels();
  check(list);
}

void read_rows(const std::string& bytes) {
  const cg::ReadOptions options{
      .time = "3", .time_format = bytes.size() % 4 == 0 ? "%d/%b/%y %I:%M%p %z" : "", .columns = {"*"}};
  const EdgeList list = read_text(TextFile("rows", bytes), options, RowsAre::kept);
  check(list);
  require(list.lines.size() == list.sources.size());
  for (const TableColumn& column : list.tables.rows)
    require(column.kind == CellKind::unread || column.size == std::ssize(list.sources));
}

/// A condition that is accepted must name only the pattern's edges and vertices, and be safe to test.
void parse_condition(const std::string& text) {
  static const EdgeList list = [] {
    const cg::ReadOptions options{.time = "at", .columns = {"*"}};
    EdgeList rows =
        read_text(TextFile("rows", "from,to,at,value,rate,type\na,b,2022-09-01,1.25,1e300,x y\nb,a,2022-09-02,,2,z\n"),
                  options, RowsAre::kept);
    const TextFile file("vertices", "id,country,age\na,NL,3\nb,DE,-7\n");
    VertexTable(file, rows, options).give_columns();
    return rows;
  }();
  for (const ParsedCondition& parsed : parsed_conditions("fuzz", list.tables, {text}, 3, 4)) {
    require(parsed.condition.subjects(false) < 1U << 3 && parsed.condition.subjects(true) < 1U << 4);
    for (const cobble::Index row : {0, 1})
      static_cast<void>(parsed.condition.holds([&](const ConditionTerm& /*term*/) { return row; }));
    static_cast<void>(parsed.note(list.tables));
  }
}

void read_graph(const std::string& bytes, unsigned choice) {
  cg::ReadOptions options{.directed = (choice & 1U) != 0, .names = choice % 7 == 0};
  options.format = static_cast<cg::Format>(choice / 2 % 12);
  options.header = static_cast<cg::Header>(choice / 24 % 3);
  if (choice >= 200) options.source = choice % 2 == 0 ? "from" : "3";
  if (choice >= 200) options.target = "1";
  check(read_text(TextFile("graph", bytes), options));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string bytes(data + 1, data + size);
  try {
    switch (data[0]) {
    case 'p':
      parse_pattern(bytes);
      break;
    case 'w':
      parse_condition(bytes);
      break;
    case 'm':
      static_cast<void>(CsrMeta(TextFile("meta", bytes)));
      break;
    case 'a':
      read_arrays(bytes);
      break;
    case 'l':
      read_labels(bytes);
      break;
    case 't':
      read_rows(bytes);
      break;
    default:
      read_graph(bytes, data[0]);
    }
  } catch (const cobble::Error& refusal) {
    require(std::strncmp(refusal.what(), "cobble::", 8) == 0);
  }
  return 0;
}
