#pragma once

// What Cobble knows of each back end, and its temporary memory.

#include <cobble/backend/traits.hpp>
#include <cobble/backend/workspace.hpp>
#include <cobble/model/device/occupancy.hpp>
#include <cobble/view.hpp>
