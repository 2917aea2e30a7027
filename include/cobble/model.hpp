#pragma once

// The pebble game, I/O bounds, traffic curves, occupancy, rooflines and tile choice. Plain C++: no Kokkos is needed.

#include <cobble/model/bounds/claims.hpp>
#include <cobble/model/bounds/curves.hpp>
#include <cobble/model/bounds/growth.hpp>
#include <cobble/model/bounds/lower_bounds.hpp>
#include <cobble/model/device/access.hpp>
#include <cobble/model/device/occupancy.hpp>
#include <cobble/model/device/presets.hpp>
#include <cobble/model/device/roofline.hpp>
#include <cobble/model/pebble/dag_text.hpp>
#include <cobble/model/pebble/dags.hpp>
#include <cobble/model/pebble/fewest_parts.hpp>
#include <cobble/model/pebble/partition.hpp>
#include <cobble/model/pebble/player.hpp>
#include <cobble/model/pebble/solver.hpp>
#include <cobble/model/tuning/gemm_plan.hpp>
