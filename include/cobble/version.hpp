#pragma once

// CMake reads the version from these lines.
// NOLINTBEGIN(modernize-macro-to-enum): they are for `#if`.
#define COBBLE_VERSION_MAJOR 0
#define COBBLE_VERSION_MINOR 2
#define COBBLE_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// As Kokkos's: 10203 for 1.2.3.
#define COBBLE_VERSION (COBBLE_VERSION_MAJOR * 10000 + COBBLE_VERSION_MINOR * 100 + COBBLE_VERSION_PATCH)
