#pragma once

// A released include path.

#include <cobble/model/tuning/streaming.hpp>
