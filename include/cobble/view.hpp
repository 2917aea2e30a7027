#pragma once

// The concepts that Cobble's calls take, and transposed views.

#include <cobble/base.hpp>
#include <cobble/view/concepts.hpp>
#include <cobble/view/transposed.hpp>
