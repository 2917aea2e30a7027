#include "model/games.hpp"

using namespace test;

namespace {

/// Each computed vertex with its operands, as "c(a b) ...".
std::string text_of(const Dag& dag) {
  std::string text;
  for (const Vertex vertex : dag.computed()) {
    text += dag.name(vertex);
    for (const Vertex operand : dag.operands(vertex))
      (text += operand == dag.operands(vertex)[0] ? '(' : ' ') += dag.name(operand);
    text += dag.is_output(vertex) ? ")! " : ") ";
  }
  return text;
}

} // namespace

TEST_CASE("the builders make their problems' DAGs", "[model]") {
  CHECK(text_of(model::matmul_dag(1, 2, 2)) == "c0.1(a0 b0) c0.2(a1 b2 c0.1)! c1.1(a0 b1) c1.2(a1 b3 c1.1)! ");
  CHECK(text_of(model::matvec_dag(2, 2)) == "c0.1(a0 b0) c0.2(a1 b1 c0.1)! c1.1(a2 b0) c1.2(a3 b1 c1.1)! ");
  CHECK(text_of(model::convolution_dag({1, 2, 2, 1})) ==
        "y0.1(x0 w0) y0.2(x2 w1 y0.1)! y1.1(x1 w0) y1.2(x3 w1 y1.1)! ");
  CHECK(text_of(model::convolution_dag({1, 1, 1, 1, 2, 2})) ==
        "y0.1(x0 w0) y0.2(x1 w1 y0.1)! y1.1(x0 w2) y1.2(x1 w3 y1.1)! ");
  CHECK(text_of(model::transpose_dag(2, 3)) == "b0(a0)! b1(a3)! b2(a1)! b3(a4)! b4(a2)! b5(a5)! ");
  CHECK(text_of(model::fft_dag(4)) == "x0.1(x0 x1) x1.1(x0 x1) x2.1(x2 x3) x3.1(x2 x3) "
                                      "x0.2(x0.1 x2.1)! x2.2(x0.1 x2.1)! x1.2(x1.1 x3.1)! x3.2(x1.1 x3.1)! ");
  CHECK(text_of(model::reduction_dag(7)) == "s0(x0 x1) s1(x2 x3) s2(s0 s1) s3(x4 x5) s4(x6 s3) s5(s2 s4)! ");
  CHECK(text_of(model::stencil_dag({{2, 2}})) == "u0.1(u0 u1 u2)! u1.1(u0 u1 u3)! u2.1(u0 u2 u3)! u3.1(u1 u2 u3)! ");
  CHECK(text_of(model::sort_dag(3)) ==
        "x0.1(x0 x1) x1.1(x0 x1) x1.2(x2 x1.1) x2.2(x2 x1.1)! x0.3(x0.1 x1.2)! x1.3(x0.1 x1.2)! ");
  CHECK(text_of(model::snake_dag(2, 3)) == "x1.1(x1) x0.1(x0 x1.1) x0.2(x0.1)! x1.2(x1.1 x0.2)! ");
}

TEST_CASE("an edge list is read however it was typed or saved", "[model]") {
  for (const char* text :
       {"a c\nb c\n", "\357\273\277From,To\r\na,c\r\nb,c,\r\n,\r\n", "a\tc\rb\tc", "a -> c;\nb->c # sum, last\n",
        "# sum\n\n  \"a\" ; \"c\"\nb   c\nb c", "a c # one, two\nb c", "\302\240a,c\nb,c\302\240"}) {
    INFO(text);
    CHECK(text_of(dag_from(text)) == "c(a b)! ");
  }
  CHECK(text_of(dag_from("note\tTarget\tSource\n\tb\ta\nthe sum\tc\tb")) == "b(a) c(b)! ");
  for (const char* text : {"a -> b #first\nb -> c", "a b #x, y\nb c;", "a b\t\nb c\t# note"})
    CHECK(text_of(dag_from(text)) == "b(a) c(b)! ");
  CHECK(text_of(dag_from("A[0, 1] s(2,3)")) == "s(2,3)(A[0, 1])! ");
  CHECK(text_of(dag_from("src -> dst")) == "dst(src)! ");
  CHECK(text_of(dag_from("source,target\n#1,order #2")) == "order #2(#1)! ");
  CHECK(text_of(dag_from("b c\na b")) == "b(a) c(b)! ");
  CHECK(text_of(dag_from("net pay, \"say \"\"x\"\", y\"")) == "say \"x\", y(net pay)! ");
  CHECK(text_of(dag_from("#N/A,b")) == "b(#N/A)! ");
}

TEST_CASE("a bad edge list is refused with its cause", "[model]") {
  CHECK_ERROR("cycle: b -> c -> d -> b", dag_from("a b\nb c\nc d\nd b\nb e"));
  CHECK_ERROR("cycle: a -> a", dag_from("x y\na a"));
  CHECK_ERROR("line 2 must have two names, an operand and its user, but is 'a b c'", dag_from("a b\na b c"));
  CHECK_ERROR("but is 'a,'", dag_from("a,"));
  CHECK_ERROR("line 1 must have", dag_from("\"a b"));
  CHECK_ERROR("UTF-8", dag_from(std::string("a\0 \0b\0", 6)));
  for (const char* text : {"a --> b", "a -> b [w=1]", "a b\t1", "from,to\na -> b -> c", R"("a" "b",c)"})
    CHECK_ERROR("must have two names", dag_from(text));
  CHECK_ERROR("no edges", dag_from("from,to\n"));

  std::string ring;
  for (int i = 0; i < 100000; ++i) ring += std::to_string(i) + ' ' + std::to_string(i + 1) + '\n';
  CHECK(dag_from(ring).size() == 100001);
  CHECK_ERROR("9 -> 10 -> ... -> 0", dag_from(ring + "100000 0"));
}

TEST_CASE("DOT has the vertices, edges and parts", "[model]") {
  std::ostringstream out;
  model::write_dot(out, dag_from(R"("a""\" b)"), {{0, 1}});
  CHECK(out.str() == "digraph {\n"
                     "  0 [label=\"a\\\"\\\\\", shape=box];\n"
                     "  1 [label=\"b\", peripheries=2];\n"
                     "  0 -> 1;\n"
                     "  subgraph cluster_0 { label=\"part 0\"; 0; 1; }\n"
                     "}\n");
}
