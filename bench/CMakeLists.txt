find_package(benchmark REQUIRED)

add_executable(cobble-bench support/harness.cpp reduce.cpp axis.cpp segments.cpp layout.cpp gemm.cpp graph.cpp)
target_include_directories(cobble-bench PRIVATE .)
target_link_libraries(cobble-bench PRIVATE cobble::cobble benchmark::benchmark)

if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(cobble-bench PRIVATE cuda/peers.cpp)
  target_link_libraries(cobble-bench PRIVATE CUDA::cublas)
endif()

# The commit is read at build time, so that results name the code that made them.
find_package(Git QUIET)
add_custom_target(cobble-bench-commit BYPRODUCTS commit.hpp
  COMMAND "${CMAKE_COMMAND}" "-DGIT=${GIT_EXECUTABLE}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/support/commit.cmake")
add_dependencies(cobble-bench cobble-bench-commit)
target_include_directories(cobble-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
