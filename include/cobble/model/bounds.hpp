#pragma once

// A released include path.

#include <cobble/model/bounds/lower_bounds.hpp>
