// Tables with times, amounts and texts, as files bring them.

#include "graph/graphs.hpp"

using namespace test;

namespace {

using TableExec = Kokkos::DefaultExecutionSpace;

auto table_in(const std::string& bytes, const cg::ReadOptions& options = {.time = "t", .columns = {"*"}}) {
  return cg::read_multigraph(TableExec(), TemporaryFile("table.csv", bytes).path(), options);
}

/// A row from 0 to 1 for each cell, which is in the column `x`.
std::string rows_with(const std::vector<std::string>& cells) {
  std::string bytes = "from;to;t;x\n";
  for (const std::string& cell : cells) bytes += "0;1;5;" + cell + "\n";
  return bytes;
}

cg::Count rows_where(const std::vector<std::string>& cells, const std::string& condition) {
  return cg::count(TableExec(), table_in(rows_with(cells)), {.pattern = "0>1", .where = {condition}});
}

/// Whether the second time is exactly `gap` after the first, given the next shorter window.
bool differ_by(const std::string& first, const std::string& second, const char* gap, const char* less,
               const char* format = "") {
  const auto graph =
      table_in("from;to;t\n1;2;" + second + "\n0;1;" + first + "\n", {.time = "t", .time_format = format});
  const auto within = [&](const char* window) {
    return cg::count(TableExec(), graph, {.pattern = "0>1,1>2", .within = window});
  };
  return within(gap) == 1 && within(less) == 0;
}

bool has_note(const std::vector<std::string>& notes, const char* words) {
  return std::any_of(notes.begin(), notes.end(),
                     [&](const std::string& note) { return note.find(words) != std::string::npos; });
}

} // namespace

TEST_CASE("times are integers, decimals or dates, and compare exactly", "[graph]") {
  CHECK(differ_by("1700000000000000001", "1700000000000000003", "2", "1"));
  CHECK(differ_by("-9000000000000000000", "9000000000000000000", "1e30", "9e18"));
  CHECK(differ_by("0.1", "0.4", "0.3", "0.2999"));
  CHECK(differ_by("1700000000.123456788", "1700000000.123456789", "1e-9", "0"));
  CHECK(differ_by("0,5", "2", "1.5", "1.4"));
  CHECK(differ_by("2024-02-28", "2024/3/1", "2d", "47h"));
  CHECK(differ_by("2022-09-01T00:20", "2022.09.01 0:21:30", "90s", "89999ms"));
  CHECK(differ_by("2022-09-01 12:00:00+02:00", "2022-09-01T05:15-0500", "15 minutes", "14m"));
  CHECK(differ_by("2022-09-01 12:30 AM UTC", "2022-09-01 12:30:00 pm Z", "0.5d", "719min"));
  CHECK(differ_by("1969-12-31 23:59:59.75", "1970-01-01 00:00:00.000000001", "250000001ns", "0.25s"));
  CHECK(differ_by("01/02/2022", "02/02/2022", "1d", "23h", "%d/%m/%Y"));
  CHECK(differ_by("01/02/2022", "02/02/2022", "31d", "30d", "%m/%d/%Y"));
  CHECK(differ_by("Fri, 31 Dec 99 11:00 PM", "Sat, 1 January 00 1:00 AM", "2h", "1h", "%a, %d %b %y %I:%M %p"));
  CHECK(differ_by("100", "3700", "1h", "59m", "%s"));
  CHECK(cg::Duration(std::chrono::minutes(2)).text() == "120s");

  CHECK_ERROR("table.csv:2: '02/02/2022' in column 't' is neither a number nor a date that starts with its year",
              differ_by("13/02/2022", "02/02/2022", "1d", "1h"));
  CHECK_ERROR("table.csv:3: '2023-02-29' in column 't' is no date", differ_by("2023-02-29", "2023-03-01", "1d", "1h"));
  CHECK_ERROR("table.csv:3: '2/13/2022' in column 't' is no date of the format",
              differ_by("2/13/2022", "1/1/2023", "1d", "1h", "%d/%m/%Y"));
  CHECK_ERROR("table.csv:3: column 't' should hold a time, but is empty", differ_by("", "5", "1", "0"));
  for (const char* format : {"%d/%M/%Y", "%d/%m/%Y %H:%m"})
    CHECK_ERROR("mix up", differ_by("1", "2", "1", "0", format));
  CHECK_ERROR("no number of seconds", differ_by("1662000000000", "1662000100000", "1h", "1s", "%s"));
  CHECK_ERROR("a zone is Z", differ_by("2022-09-01 10:00 EST", "2022-09-01 11:00 EST", "1h", "1s"));
  CHECK(table_in("# u v t\n1 2 10\n").rows() == 1);
  CHECK_ERROR("has '%q'", differ_by("1", "2", "1", "0", "%q"));
  CHECK_ERROR("'7' needs a unit", differ_by("2023-02-01", "2023-03-01", "7", "1"));
  CHECK_ERROR("'7d' has a unit, but the times are plain numbers", differ_by("1", "2", "7d", "1"));
  for (const char* window : {"-1", "1M", "soon"})
    CHECK_ERROR("must be a number from 0", differ_by("2023-02-01", "2023-03-01", window, "1"));
  CHECK(has_note(table_in("from,to,t\n0,1,20220131\n1,2,20220201\n").notes(), "%Y%m%d"));
  CHECK(has_note(table_in("from,to,t\n0,1,2022-01-31\n1,2,2022-01-31 10:00Z\n").notes(),
                 "1 dates in column 't' have no zone"));
}

TEST_CASE("amounts compare exactly, however they were saved", "[graph]") {
  CHECK(rows_where({"0.3", "0.30", "3e-1", "0.31"}, "x == 0.1 + 0.2") == 3);
  CHECK(rows_where({"90071992547409.93", "90071992547409.92"}, "x > 90071992547409.92") == 1);
  CHECK(rows_where({"1700000000000000001", "1700000000000000000"}, "0.5 * x > 850000000000000000") == 1);
  CHECK(rows_where({"1,234.50", "$1234.5", "1 234.50 €", "1'234.5", "(1,234.50)", "1,234"}, "x = 1234.5") == 4);
  CHECK(rows_where({"1.234", "1.234,5", "1234,50", "-7"}, "x >= 1234") == 3);
  CHECK(rows_where({"1e-300", "1e-20", "5", "0.30000000000000004"}, "x < 1e-50") == 1);
  CHECK(rows_where({"1", "", "NaN", "2"}, "x != 1") == 1);
  CHECK(rows_where({"", ""}, "x >= 0") == 0);
  CHECK(rows_where({"2022-01-01", "2022-01-02 00:00:01"}, "x > 2022-01-02") == 1);
  CHECK(has_note(table_in(rows_with({"1", "", "NA"})).notes(), "column 'x' has 2 empty cells"));
  CHECK_ERROR("table.csv:3: '1O0' in column 'x' is not a number", rows_where({"1", "1O0", "3"}, "x > 0"));
  CHECK_ERROR("table.csv:3: '1O0'", rows_where({"1", "1O0", "3"}, "x == 3"));
  CHECK_ERROR("table.csv:2: '1,234' in column 'x' may have decimals or thousands", rows_where({"1,234", "5"}, "x > 0"));
  CHECK_ERROR("may have decimals or thousands", rows_where({"1.500", "750"}, "x > 0"));
  CHECK(rows_where({"$1,500", "$750"}, "x > 1000") == 1);
  const auto grouped = table_in(rows_with({"1.500", "750"}), {.time = "t", .columns = {"x"}, .decimal_mark = ','});
  CHECK(cg::count(TableExec(), grouped, {.pattern = "0>1", .where = {"x == 1500"}}) == 1);
  CHECK(has_note(table_in(rows_with({"01234"})).notes(), "compares as numbers, even '01234'"));
  CHECK_ERROR("no column 'y' to read as text", table_in(rows_with({"1"}), {.text_columns = {"y"}}));
  CHECK_ERROR("table.csv:3: '2,5'", rows_where({"1.5", "2,5"}, "x > 0"));
  CHECK_ERROR("table.csv:2: there are 5 fields under a header of 4", table_in("from,to,t,x\n0,1,5,1,234.5\n"));
}

TEST_CASE("text compares as text", "[graph]") {
  const std::vector<std::string> types{"TRANSFER", "CASH-OUT", "t", "", "NA", "Côte d'Or"};
  for (const char* one :
       {"x == TRANSFER", "x=CASH-OUT", "'TRANSFER' == X", "x == \"t\"", "e0.x == NA", "x == Côte d'Or"})
    CHECK(rows_where(types, one) == 1);
  CHECK(rows_where(types, "x != transfer") == 5);
  CHECK(has_note(cg::notes_on({.pattern = "0>1", .where = {"x == transfer"}}, table_in(rows_with(types))),
                 "no cell holds the text 'transfer', only 'TRANSFER'"));
  CHECK(has_note(cg::notes_on({.pattern = "0>1", .where = {"x == cash"}}, table_in(rows_with({"cash", "Cash."}))),
                 "does not match 'Cash.'"));
  const auto codes = table_in(rows_with({"007", "7"}), {.time = "t", .columns = {"x"}, .text_columns = {"x"}});
  CHECK(cg::count(TableExec(), codes, {.pattern = "0>1", .where = {"x == 007"}}) == 1);
  const auto currencies = table_in("from,to,t,Paid (in),Got-in\n0,1,1,USD,EUR\n1,2,2,EUR,USD\n1,3,3,USD,USD\n");
  CHECK(cg::count(TableExec(), currencies, {.pattern = "0>1,1>2", .where = {"e0.Got-in == e1.paid (in)"}}) == 1);
  CHECK(cg::csv_field("=1+1") == "\"'=1+1\"");
  CHECK(cg::csv_field("-12.50") == "-12.50");
  CHECK(cg::csv_field("a,\"b\"") == "\"a,\"\"b\"\"\"");
}

TEST_CASE("a bad condition points at its place", "[graph]") {
  for (const auto& bad :
       std::vector{std::pair{"y > 1", "no column 'y'; the rows have 'from', 'to', 't', 'x'\n  y > 1\n  ^"},
                   {"x >= 2 * e0.y", "\n  x >= 2 * e0.y\n              ^"},
                   {"x 1", "one of <, <=, ==, !=, >= and > should come here"},
                   {"x > 1 and x < 3", "a condition of its own\n  x > 1 and x < 3\n        ^"},
                   {"x >", "a column or a number should come here"},
                   {"e1.x > 1", "edges are e0 to e0"},
                   {"v0.x > 1", "no table of vertices"},
                   {"x * x > 1", "only be multiplied by a number"},
                   {"x >= 5,000", "write numbers as 5000"},
                   {"1 < 2", "names no column"},
                   {"x < 1h", "hold numbers, not dates"},
                   {"from > 0", "does not keep column 'from'"}}) {
    CAPTURE(bad.first);
    CHECK_ERROR(bad.second, rows_where({"1"}, bad.first));
  }
  CHECK_ERROR("holds text, which compares only", rows_where({"a"}, "x < b"));
  CHECK_ERROR("dates compare with a date", rows_where({"2022-01-01"}, "x > 5"));
  CHECK_ERROR("no column 'when' among 'from', 'to', 't', 'x'", table_in(rows_with({"1"}), {.time = "when"}));
  CHECK_ERROR("there is no column 9", table_in(rows_with({"1"}), {.time = "9"}));
}

TEST_CASE("rows keep their lines and cells, and ids may have several columns", "[graph]") {
  double share = 0;
  const auto graph = table_in(
      "Ledger\n\nDay,Clock,Bank,No,Bank,No,Memo\n2022-09-02,9:00,1,2+3,1+2,3,\"two\nlines\"\n"
      "2022-09-01,9:00,7,A,,,cash\n2022-09-02,8:00,1.0,A,1,2+3,x\n",
      {.source = "3+4", .target = "5+6", .time = "Day+Clock", .columns = {"memo"}, .progress = [&](double done) {
         share = done;
       }});
  CHECK(share == 1);
  CHECK(graph.columns() == std::vector<std::string>{"Day+Clock", "Memo"});
  REQUIRE(graph.rows() == 2);
  CHECK(graph.vertices() == 4);
  CHECK((graph.name(0) == "1+\"2+3\"" && graph.name(2) == "1+A" && graph.name(3) == "7+A"));
  CHECK((graph.line(0) == 4 && graph.line(1) == 7));
  CHECK((graph.cell(1, 0) == "2022-09-02 8:00" && graph.cell(0, 1) == "two\nlines"));
  CHECK(cg::count(TableExec(), graph, {.pattern = "0>1,1>2", .within = "1h"}) == 1);
  CHECK_ERROR("columns 2 and 4 are both named 'No'",
              table_in("Bank,No,B,No\n1,2,3,4\n", {.source = "Bank+No", .target = "3+4"}));
  CHECK_ERROR("the source has 2 columns and the target 1", table_in("1,2,3\n", {.source = "1+2", .target = "3"}));
  CHECK_ERROR("it is no edge list", table_in("p edge 2 1\ne 1 2\n"));
}

TEST_CASE("a table of vertices gives labels and columns to both kinds of graph", "[graph]") {
  const TemporaryFile edges("edges.csv", "from,to,t,value\nA,B,1,5\nB,C,2,50\nC,A,3,50\nC,D,4,50\nB,D,5,50\n");
  const TemporaryFile table("vertices.csv", "Proteins\nid;name;kind;mass\nZ;Zeta;other;1\nA;Alpha;kinase;1,5\n"
                                            "B;Beta;kinase;2\n\nC;Gamma;\"E3, ligase\";\nD;Delta;kinase;9\n");
  const auto count = [&](const char* pattern, const std::vector<std::string>& where = {}) {
    const auto graph = cg::read(TableExec(), edges.path(),
                                {.label_column = "Kind", .vertices = table.path().string(), .where = where});
    return cg::count(TableExec(), graph, cg::Query{.pattern = pattern, .where = where});
  };
  CHECK(count("0-1,0:kinase,1:kinase") == 2);
  CHECK(count("0-1,0:\"E3, ligase\"") == 3);
  CHECK(count("0-1,0:Kinase") == 0);
  CHECK(count("triangle", {"value >= 10"}) == 1);
  CHECK(count("0-1", {"mass < 5"}) == 1);
  CHECK(count("wedge", {"v0.mass > 4 * v2.mass", "v1.kind != v0.kind"}) == 2);
  CHECK(count("0-1", {"value >= 10", "v0.name == Beta"}) == 2);
  CHECK_ERROR("needs a graph that keeps its rows", count("0-1", {"e0.value > 1"}));
  CHECK_ERROR("the vertices have 'id', 'name', 'kind', 'mass'", count("0-1", {"v0.weight > 1"}));

  const cg::ReadOptions labelled{.labels = table.path().string(), .label_column = "kind"};
  const auto frequent = cg::frequent_subgraphs(TableExec(), cg::read(TableExec(), edges.path(), labelled), 1, 3);
  REQUIRE(frequent.size() == 1);
  CHECK(frequent[0].pattern == cg::Pattern::parse("0-1,0:kinase,1:kinase"));
  const auto rows = cg::read_multigraph(TableExec(), edges.path(),
                                        {.label_column = "3", .vertices = table.path().string(), .time = "t"});
  CHECK(cg::count(TableExec(), rows, {.pattern = "0>1,1>2,0:kinase", .where = {"v2.mass > v0.mass"}}) == 2);
  CHECK_ERROR("with the label-column option", cg::read(TableExec(), edges.path(), {.labels = table.path().string()}));
  CHECK_ERROR("no column 'sort' among",
              cg::read(TableExec(), edges.path(), {.labels = table.path().string(), .label_column = "sort"}));
  CHECK_ERROR(
      "v.csv:3: vertex 'A' already has '1', from line 2",
      cg::read(TableExec(), edges.path(), {.vertices = TemporaryFile("v.csv", "id,x\nA,1\nA,2\n").path().string()}));
}
