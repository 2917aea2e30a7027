find_package(benchmark REQUIRED)

set(dense reduce.cpp axis.cpp segments.cpp scan.cpp sort.cpp layout.cpp sweeps/layouts.cpp)
set(grids filter.cpp sweeps/filters.cpp stencil.cpp time_steps.cpp sample.cpp)
set(graphs graph/counts.cpp graph/questions.cpp graph/matching.cpp graph/other.cpp graph/rows.cpp)
add_executable(cobble-bench support/harness.cpp support/programs.cpp ${dense} gemm.cpp kernels.cpp ${grids} sweeps/stencils.cpp ${graphs})
set_source_files_properties(${graphs} PROPERTIES UNITY_GROUP graph)
set_source_files_properties(${dense} PROPERTIES UNITY_GROUP dense)
set_source_files_properties(${grids} PROPERTIES UNITY_GROUP grids)
set_target_properties(cobble-bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
if(NOT Kokkos_ENABLE_CUDA) # At -O2 GCC unrolls and vectorises little by itself, which is the harder case.
  set_source_files_properties(sweeps/stencils.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
target_include_directories(cobble-bench PRIVATE .)
target_link_libraries(cobble-bench PRIVATE cobble::cobble benchmark::benchmark)

if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(cobble-bench PRIVATE cuda/peers.cpp cuda/cub_peers.cpp)
  target_link_libraries(cobble-bench PRIVATE CUDA::cublas CUDA::cublasLt)
  find_library(COBBLE_CUDNN_LIBRARY cudnn HINTS "${CUDAToolkit_LIBRARY_DIR}")
  if(COBBLE_CUDNN_LIBRARY)
    target_sources(cobble-bench PRIVATE cuda/cudnn.cpp)
    target_compile_definitions(cobble-bench PRIVATE COBBLE_BENCH_WITH_CUDNN)
    target_link_libraries(cobble-bench PRIVATE "${COBBLE_CUDNN_LIBRARY}")
  endif()
endif()

find_package(OpenBLAS QUIET CONFIG)
if(OpenBLAS_FOUND AND NOT Kokkos_ENABLE_CUDA)
  target_compile_definitions(cobble-bench PRIVATE COBBLE_BENCH_WITH_OPENBLAS)
  target_include_directories(cobble-bench SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
  target_link_libraries(cobble-bench PRIVATE ${OpenBLAS_LIBRARIES})
endif()

# Debian's CMake package for igraph names libraries that it does not install.
find_library(COBBLE_IGRAPH_LIBRARY igraph)
find_path(COBBLE_IGRAPH_INCLUDE igraph.h PATH_SUFFIXES igraph)
if(COBBLE_IGRAPH_LIBRARY AND COBBLE_IGRAPH_INCLUDE AND NOT Kokkos_ENABLE_CUDA)
  target_compile_definitions(cobble-bench PRIVATE COBBLE_BENCH_WITH_IGRAPH)
  target_include_directories(cobble-bench SYSTEM PRIVATE "${COBBLE_IGRAPH_INCLUDE}")
  target_link_libraries(cobble-bench PRIVATE "${COBBLE_IGRAPH_LIBRARY}")
endif()

# The commit is read at build time, so that results name the code that made them.
find_package(Git QUIET)
add_custom_target(cobble-bench-commit BYPRODUCTS commit.hpp
  COMMAND "${CMAKE_COMMAND}" "-DGIT=${GIT_EXECUTABLE}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/support/commit.cmake")
add_dependencies(cobble-bench cobble-bench-commit)
target_include_directories(cobble-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(COBBLE_ENABLE_HOPPER AND TARGET cobble-program-support)
  add_executable(cobble-model-check cuda/model/main.cpp cuda/model/traffic.cpp cuda/model/tiles.cpp)
  set_target_properties(cobble-model-check PROPERTIES UNITY_BUILD ON)
  add_dependencies(cobble-model-check cobble-bench-commit)
  target_include_directories(cobble-model-check PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(cobble-model-check PRIVATE cobble::cobble cobble-program-support)
endif()
