#include "support/catch.hpp"

#include <cobble/graph/io/edge_list.hpp>

namespace cg = cobble::graph;
using namespace std::string_literals;

namespace {

/// The edges by name, as "a-b c-d ".
std::string edges_in(const std::string& bytes, const cg::ReadOptions& options = {}) {
  const cg::detail::TextFile file("edges.txt", bytes);
  const cg::detail::EdgeList list = cg::detail::EdgeListReader(file, options).read();
  std::string text;
  for (std::size_t i = 0; i < list.sources.size(); ++i)
    text += list.names[list.sources[i]] + "-" + list.names[list.targets[i]] + " ";
  return text;
}

std::string as_utf16(const std::string& ascii, bool big_endian) {
  std::string bytes;
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

} // namespace

TEST_CASE("an edge list gives the same edges however it was saved", "[graph]") {
  const std::string clean = "1 2\n2 3\n3 1\n";
  for (
      const std::string& bytes :
      {clean,
       "1 2\r\n2 3\r\n3 1"s,
       "1 2\r2 3\r3 1\r"s,
       "\xEF\xBB\xBF" + clean,
       "\xFF\xFE" + as_utf16(clean, false),
       "\xFE\xFF" + as_utf16(clean, true),
       as_utf16(clean, false),
       "# note\n% more\n\n 1\t2 \n\n2  3 # why\n// x\n3\t1\n"s,
       "1,2\n2, 3\n3 ,1\n"s,
       "sep=;\na;b\n1;2\n;\n2;3\n3;1\n"s,
       "\"1\",\"2\"\n\"2\",\"3\"\n\"3\",\"1\"\n"s,
       "1|2\n2|3\n3|1\n"s,
       "1 2 0,5\n2 3 1,5\n3 1 2,5\n"s,
       "1;2;0,5\n2;3;1,5\n3;1;2,5\n"s,
       "1.0,2\n2.0,3\n3.00,1\n"s,
       "My little graph\n\nu v\n" + clean,
       "Payments, March,,\nTo Node,weight,From Node\n2,9,1\n3,9,2\n1,9,3\n"s,
       ",source,target\n0,1,2\n1,2,3\n2,3,1\n"s,
       "txn_id,timestamp,from,to,amount\n7,2020-01-01 10:00,1,2,5\n8,2020-01-01 11:00,2,3,\n9,2020-01-01 12:00,3,1,7\n"s,
       "# time,src,dst\n5,1,2\n6,2,3\n7,3,1\n"s,
       "from,to\n1,2\n\xEF\xBB\xBF"
       "from,to\n2,3\n3,1\n"s,
       "from,to,note\n1,2,\"a, \"\"b\"\"\n# c\"\n2,3,\n3,1,x\n"s}) {
    CAPTURE(bytes);
    CHECK(edges_in(bytes) == "1-2 2-3 3-1 ");
  }
  CHECK(edges_in("0,1\n0,1\n1,2\n", {.header = cg::Header::present}) == "0-1 1-2 ");
  CHECK(edges_in("").empty());
  CHECK(edges_in("# nothing\n").empty());
  CHECK(edges_in("source,target\n").empty());
}

TEST_CASE("plain rows hand over to the general reader at any other row", "[graph]") {
  CHECK(edges_in("1 2\n2\t3\r\n# x\n3 4\n4  5\n5 6.0\n0 9999999999999999999\n7 8") ==
        "1-2 2-3 3-4 4-5 5-6 0-9999999999999999999 7-8 ");
  CHECK(edges_in("1,2,.5\n2,3,-1\n3,4,1e3\n4,05,1\n") == "1-2 2-3 3-4 4-05 ");
  CHECK_ERROR("edges.txt:4: there are 3 fields", edges_in("1 2\n2 3\n3 4\n4 5 6\n5 6\n"));
}

TEST_CASE("ids keep what the file called them", "[graph]") {
  CHECK(edges_in("18446744073709551615 7\n7 9000000000\n") == "18446744073709551615-7 7-9000000000 ");
  CHECK(edges_in("-5 99999999999999999999999\n007 -5\n") == "-5-99999999999999999999999 007--5 ");
  CHECK(edges_in("ann bob\nbob cy\n") == "ann-bob bob-cy ");
  CHECK(edges_in("Source,Target\n\"Lee, Ann\",Bob Ng\nBob Ng,7\n") == "Lee, Ann-Bob Ng Bob Ng-7 ");
  CHECK(edges_in("Ann Lee\tBob, Jr\nCy\tAnn Lee\n") == "Ann Lee-Bob, Jr Cy-Ann Lee ");
  CHECK(edges_in("\xFF\xFE\xE9\0 \0\x3D\xD8\x00\xDE"s) == "\xC3\xA9-\xF0\x9F\x98\x80 ");
  CHECK(edges_in("7 007\n", {.names = true}) == "7-007 ");
}

TEST_CASE("exports of databases, web pages and spreadsheets keep their meaning", "[graph]") {
  const std::string numbered = "#Pair ID\tGene A\tGene B\n501\t10\t11\n502\t10\t12\n507\t11\t12\n";
  CHECK_ERROR("cannot tell which of the columns 'Pair ID', 'Gene A', 'Gene B'", edges_in(numbered));
  CHECK(edges_in(numbered, {.source = "Gene A", .target = "Gene B"}) == "10-11 10-12 11-12 ");
  CHECK(edges_in("# u v w\n10 1 1\n11 2 1\n12 1 2\n") == "10-1 11-2 12-1 ");

  CHECK(edges_in("from,to\n#a,#b\n# note, really\n#b,c\n") == "#a-#b #b-c ");
  CHECK(edges_in("#a\t#b\n#b\t#c\n") == "#a-#b #b-#c ");
  CHECK_ERROR(":2: '#b #c' may be a comment", edges_in("#a #b\n#b #c\n"));
  CHECK_ERROR(":2: '#a,b' may be a comment", edges_in("from,to\n#a,b\n"));
  CHECK(edges_in("#gene,#partner\n#made by us, in May\na,b\nb,c\n") == "a-b b-c ");
  CHECK(edges_in("#gene,partner\na,b\nb,c\n") == "a-b b-c ");

  CHECK(edges_in("% bip unweighted\n1 1\n2 1\n") == "left:1-right:1 left:2-right:1 ");
  CHECK(edges_in("since,:END_ID(B),:START_ID(A)\n9,1,2\n") == "A:2-B:1 ");
  CHECK(edges_in(":START_ID(A),:END_ID(A),:TYPE\n1,2,x\n") == "1-2 ");

  for (const char* sized : {"3 3\n0 1\n1 2\n2 0\n", "3 2\n0 1\n1 2\n", "3 3\n1 2\n2 3\n3 1\n"})
    CHECK_ERROR("the numbers of vertices and edges", edges_in(sized));
  CHECK(edges_in("3 2\n0 1\n1 2\n", {.header = cg::Header::present}) == "0-1 1-2 ");
  CHECK(edges_in("3 2\n2 1\n1 0\n") == "3-2 2-1 1-0 ");
  CHECK(edges_in("4 3\n1 2\n2 3\n3 1\n") == "4-3 1-2 2-3 3-1 ");

  CHECK(edges_in("0\u00A01 5\n1 \u20092 5\n") == "0-1 1-2 ");
  CHECK(edges_in("a\u00A0b\nb\u00A0c\n") == "a-b b-c ");
  CHECK(edges_in("A\u3000B C\u3000D\nC\u3000D E\n") == "A\u3000B-C\u3000D C\u3000D-E ");
  CHECK(edges_in("New\u00A0York Rome\nRome Oslo\n") == "New\u00A0York-Rome Rome-Oslo ");

  CHECK(edges_in("protein1 protein2 score\nP0 P1 7\n") == "P0-P1 ");
  CHECK(edges_in("v1 v2\nv2 v3\n") == "v1-v2 v2-v3 ");
  CHECK(edges_in("from,to,w\n1,2,5\n9,,\n2,3,5\n") == "1-2 2-3 ");
}

TEST_CASE("options choose the columns and settle the header", "[graph]") {
  const std::string table = "when,debtor,creditor\n9,1,2\n8,2,3\n";
  CHECK(edges_in(table, {.source = "Creditor", .target = "debtor"}) == "2-1 3-2 ");
  CHECK(edges_in(table, {.source = "2", .target = "3"}) == "1-2 2-3 ");
  CHECK(edges_in("person,friend\nann,bob\n", {.header = cg::Header::present}) == "ann-bob ");
  CHECK(edges_in("from,to\nann,bob\n", {.header = cg::Header::absent}) == "from-to ann-bob ");
  CHECK(edges_in("0,1\n5,6\n", {.header = cg::Header::present}) == "5-6 ");
  CHECK_ERROR("edges.txt:1: cannot tell which of the columns 'when', 'debtor', 'creditor'", edges_in(table));
  CHECK_ERROR("no column 'to' among 'when', 'debtor', 'creditor'",
              edges_in(table, {.source = "debtor", .target = "to"}));
  CHECK_ERROR("both column 2", edges_in(table, {.source = "debtor", .target = "2"}));
  CHECK_ERROR("or neither", edges_in(table, {.source = "debtor"}));
}

TEST_CASE("what is malformed, cut short or ambiguous is refused with its line", "[graph]") {
  std::string with_sizes = "13 12\n";
  for (int v = 1; v <= 12; ++v) with_sizes += "0 " + std::to_string(v) + "\n";
  for (const auto& bad :
       std::vector{std::pair{"1 2\n2 3\n3"s, ":3: column 2 should hold a vertex"},
                   {"1,2\n,3\n4,5\n"s, ":2: column 1 should hold"},
                   {"1 2\n2 3\n3 x\n"s, ":3: the id 'x' is not an integer"},
                   {"1 x\n2 3\n3 4\n"s, ":1: the id 'x'"},
                   {"1 2\n2 3.5\n3 4\n"s, ":2: the id '3.5'"},
                   {"1,2\n\"2,3\n"s, ":2: a quoted field"},
                   {"1 2 3 4\n2 3\n"s, ":2: there are 2 fields"},
                   {"id,from,to\n1,a,b\n2,Lee, Ann,c\n"s, ":3: there are 4 fields"},
                   {"7 007\n"s, ":1: the ids '7' and '007'"},
                   {"from,to\n1.2E+15,a\n"s, "spreadsheet has rounded"},
                   {"person,friend\nann,bob\n"s, ":1: 'person,friend' may be a header"},
                   {with_sizes, ":1: '13 12' may be a header"},
                   {"a b\n#tag b\n"s, ":2: '#tag b' may be a comment or an edge"},
                   {"# Nodes: 3 Edges: 3\n1 2\n2 3\n"s, "promises 3 edges, but the file ends after 2"},
                   {"hello\n"s, "is not an edge"},
                   {"\x1F\x8B\x08"s, "gzip"},
                   {"1 2\n\0\0\0"s, "binary data"},
                   {"\xFF\xFE"
                    "1\0 "s,
                    "cut short"}}) {
    CAPTURE(bad.first);
    CHECK_ERROR(bad.second, edges_in(bad.first));
  }
  CHECK_ERROR("cannot open 'no/such/file': No such file", cg::detail::TextFile("no/such/file"));
  CHECK_ERROR("cannot read '.'", cg::detail::TextFile("."));
}
