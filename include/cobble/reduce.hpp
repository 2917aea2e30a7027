#pragma once

// Reductions of whole views, along an axis, and of segments.

#include <cobble/reduce/axis.hpp>
#include <cobble/reduce/exact.hpp>
#include <cobble/reduce/indices.hpp>
#include <cobble/reduce/locate.hpp>
#include <cobble/reduce/mistakes.hpp>
#include <cobble/reduce/norm.hpp>
#include <cobble/reduce/segments.hpp>
#include <cobble/reduce/sum.hpp>
#include <cobble/reduce/transform.hpp>
#include <cobble/reduce/zipped.hpp>
#include <cobble/team.hpp>
