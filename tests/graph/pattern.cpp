#include "support/catch.hpp"

#include <cobble/graph/kernels/count_type.hpp>
#include <cobble/graph/pattern/pattern.hpp>

using cobble::graph::Count;
using cobble::graph::Pattern;

TEST_CASE("patterns are read by name and by edges, and print as they are read", "[graph]") {
  for (const auto& [text, printed] : std::vector{std::pair{" Triangle ", "0-1,0-2,1-2"},
                                                 {"0-1, 1-2, 2-0, 1-0", "0-1,0-2,1-2"},
                                                 {"wedge", "0-1,1-2"},
                                                 {"4-cycle", "0-1,1-2,0-3,2-3"},
                                                 {"directed-3-cycle", "0>1,2>0,1>2"},
                                                 {"directed-2-cycle", "0>1,1>0"},
                                                 {"3-path", "0-1,1-2"},
                                                 {"3-star", "0-1,0-2,0-3"},
                                                 {"1>0,0:7", "1>0,0:7"},
                                                 {"0:3", "0:3"},
                                                 {"1-clique", "1-clique"},
                                                 {"30-clique", "30-clique"}}) {
    CHECK(Pattern::parse(text).to_string() == printed);
    CHECK(Pattern::parse(printed) == Pattern::parse(text));
  }
  CHECK(Pattern::parse("0-1,1-2,2-0").is_clique());
  CHECK_FALSE(Pattern::parse("diamond").is_clique());
  CHECK_FALSE(Pattern::parse("0-1,0:1").is_clique());

  std::string nine = "0-1";
  for (int b = 2; b < 9; ++b)
    for (int a = 0; a < b; ++a) nine += "," + std::to_string(a) + "-" + std::to_string(b);
  CHECK(Pattern::parse(nine) == Pattern::clique(9));
}

TEST_CASE("a bad pattern is refused with its cause", "[graph]") {
  for (const auto& bad : std::vector{std::pair{"", "empty"},
                                     {"pentagon", "or one of wedge"},
                                     {"0-1,2-3", "not connected"},
                                     {"1-2,2-3", "numbered from 0"},
                                     {"0-0", "self-loop"},
                                     {"0-1,", "'' is not an edge"},
                                     {"0-1-2", "'0-1-2' is not an edge"},
                                     {"33-cycle", "from 3 to 32"},
                                     {"0-clique", "needs a vertex"},
                                     {"0-1,0:1,0:2", "two labels"},
                                     {"0-32", "only a clique"},
                                     {"0-2147483647", "too large"},
                                     {"99999999999-clique", "with a number for K"}})
    CHECK_ERROR(bad.second, Pattern::parse(bad.first));
}

TEST_CASE("a count holds 128 bits, and never wraps", "[graph]") {
  constexpr auto ones = ~std::uint64_t{0};
  CHECK(Count().to_string() == "0");
  CHECK((Count(ones) + 1).to_string() == "18446744073709551616");
  CHECK(Count::from_words(ones, ones).to_string() == "340282366920938463463374607431768211455");
  CHECK(Count(ones) + 1 > ones);
  CHECK(Count(5) == 5);
  CHECK(Count(ones) != -1);
  CHECK(-1 < Count());
  CHECK(static_cast<double>(Count::from_words(1, 0)) == 0x1p64);
  CHECK_ERROR("128 bits", Count::from_words(ones, ones) + 1);
  CHECK_ERROR("128 bits", Count::from_words(ones, 1) + Count::from_words(ones, ones));
  CHECK_ERROR("64 bits", Count::from_words(1, 0).to_uint64());
}
