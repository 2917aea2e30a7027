#pragma once

// Copies between layouts.

#include <cobble/layout/copy.hpp>
#include <cobble/team.hpp>
