#pragma once

// Blocks for your own kernels: teams, tiles, coalesced loads, phases, reductions and sorted sets.

#include <cobble/backend.hpp>
#include <cobble/team/extension.hpp>
#include <cobble/team/launch.hpp>
#include <cobble/team/operators.hpp>
#include <cobble/team/phases.hpp>
#include <cobble/team/reduce.hpp>
#include <cobble/team/sets.hpp>
#include <cobble/team/team.hpp>
#include <cobble/team/tile.hpp>
#include <cobble/team/transfer.hpp>
