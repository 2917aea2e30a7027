#pragma once

// A released include path.

#include <cobble/model/tuning/stencil.hpp>
