#pragma once

// Copies between layouts.

#include <cobble/layout/copy.hpp>
#include <cobble/layout/for_each_index.hpp>
#include <cobble/team.hpp>
