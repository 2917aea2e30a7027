#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

namespace {
bool any_skipped = false;
}

void test::note_skip(const char* reason) {
  WARN("skipped: " << reason);
  any_skipped = true;
}

int test::run_catch(int argc, char** argv) {
  if (Catch::Session().run(argc, argv) != 0) return 1;
  return any_skipped ? 77 : 0;
}

TEST_CASE("a case that is skipped", "[.skipping]") { SKIP_UNLESS(false, "tests/whole/statuses.sh asks for that"); }
TEST_CASE("a case that fails", "[.failing]") { FAIL("tests/whole/statuses.sh asks for that"); }
