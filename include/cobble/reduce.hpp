#pragma once

// Reductions of whole views.

#include <cobble/reduce/sum.hpp>
#include <cobble/team.hpp>
