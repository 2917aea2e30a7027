#pragma once

#include <cobble/gemm.hpp>
#include <cobble/graph.hpp>
#include <cobble/layout.hpp>
#include <cobble/model.hpp>
#include <cobble/reduce.hpp>
#include <cobble/sample.hpp>
#include <cobble/scan.hpp>
#include <cobble/sort.hpp>
#include <cobble/stencil.hpp>
#include <cobble/team.hpp>
