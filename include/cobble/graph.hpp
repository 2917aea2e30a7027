#pragma once

// Graphs, patterns, and counting one in the other.

#include <cobble/graph/build.hpp>
#include <cobble/graph/count.hpp>
#include <cobble/graph/generate.hpp>
#include <cobble/graph/read.hpp>
#include <cobble/team.hpp>
