#pragma once

// Matrix products.

#include <cobble/gemm/matmul.hpp>
#include <cobble/team.hpp>
