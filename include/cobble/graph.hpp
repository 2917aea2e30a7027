#pragma once

// Graphs, patterns, and finding one in the other.

#include <cobble/graph/count.hpp>
#include <cobble/graph/frequent.hpp>
#include <cobble/graph/io/files.hpp>
#include <cobble/graph/list.hpp>
#include <cobble/graph/orbits.hpp>
#include <cobble/graph/pattern_from.hpp>
#include <cobble/graph/per_vertex.hpp>
#include <cobble/graph/plan.hpp>
#include <cobble/graph/significance.hpp>
#include <cobble/graph/storage/from_views.hpp>
#include <cobble/graph/storage/generate.hpp>
#include <cobble/graph/storage/rows_from_views.hpp>
#include <cobble/graph/temporal/calls.hpp>
#include <cobble/graph/temporal/motifs.hpp>
#include <cobble/graph/visit.hpp>
#include <cobble/team.hpp>
