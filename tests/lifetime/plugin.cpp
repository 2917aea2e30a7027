#include "lifetime/sum.hpp"

extern "C" [[gnu::visibility("default")]] bool plugin_sums_rightly() { return test::sums_rightly(); }
