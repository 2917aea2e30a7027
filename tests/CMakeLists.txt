find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)
find_library(COBBLE_MPFR_LIBRARY mpfr REQUIRED)
find_path(COBBLE_MPFR_INCLUDE mpfr.h REQUIRED)

# Catch2's own code is compiled apart from Kokkos, which would send it through the GPU compiler.
add_library(cobble-test-runner STATIC support/runner.cpp)
target_compile_features(cobble-test-runner PUBLIC cxx_std_20)
target_compile_options(cobble-test-runner PRIVATE -O0) # Optimising Catch2 takes longer than it saves.
target_include_directories(cobble-test-runner PUBLIC .)
target_link_libraries(cobble-test-runner PUBLIC Catch2::Catch2)

add_library(cobble-test-support INTERFACE)
target_link_libraries(cobble-test-support INTERFACE cobble::cobble cobble-test-runner Threads::Threads "${COBBLE_MPFR_LIBRARY}")
target_include_directories(cobble-test-support SYSTEM INTERFACE "${COBBLE_MPFR_INCLUDE}")

set(folders base model view backend team reduce scan sort layout gemm sample stencil graph)
set(sources support/main.cpp)
foreach(folder IN LISTS folders)
  file(GLOB in_folder CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(APPEND sources ${in_folder})
  set_source_files_properties(${in_folder} PROPERTIES UNITY_GROUP ${folder})
  add_test(NAME ${folder} COMMAND cobble-tests "[${folder}]~[data]~[huge]~[gpu]~[cuda]")
endforeach()
add_executable(cobble-tests ${sources})
# A folder's tests instantiate the same templates, so compiling them as one takes far less time.
set_target_properties(cobble-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(cobble-tests PRIVATE cobble-test-support)

add_executable(cobble-whole-tests whole/main.cpp whole/hard_use.cpp whole/mdspan.cpp)
set_source_files_properties(whole/hard_use.cpp whole/mdspan.cpp PROPERTIES UNITY_GROUP whole)
if(Kokkos_ENABLE_CUDA)
  target_sources(cobble-whole-tests PRIVATE whole/cuda/capture.cpp)
endif()
# main.cpp makes the same calls as the others. It stays apart for a GPU's compiler, whose kernels the linker must merge.
if(NOT has_gpu)
  set_source_files_properties(whole/main.cpp PROPERTIES UNITY_GROUP whole)
endif()
set_target_properties(cobble-whole-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(cobble-whole-tests PRIVATE cobble-test-support)
add_test(NAME whole COMMAND cobble-whole-tests "[whole]~[huge]")

# The cases of each of these are skipped for one reason.
add_test(NAME real-graphs COMMAND cobble-tests "[data]~[huge]")
add_test(NAME real-graphs-huge COMMAND cobble-tests "[data][huge]")
add_test(NAME huge-views COMMAND cobble-tests "[huge]~[data]")
add_test(NAME gpu-only COMMAND cobble-tests "[gpu]")
add_test(NAME cuda-only COMMAND cobble-tests "[cuda]")
add_test(NAME full-device COMMAND cobble-whole-tests "[huge]")
add_test(NAME mdspan COMMAND cobble-whole-tests "[mdspan]")
set_tests_properties(real-graphs real-graphs-huge huge-views gpu-only cuda-only full-device mdspan PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(full-device PROPERTIES RUN_SERIAL ON)
add_test(NAME statuses COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/whole/statuses.sh" $<TARGET_FILE:cobble-tests>)
add_test(NAME overreach COMMAND bash -c "'$<TARGET_FILE:cobble-whole-tests>' overreach 2>&1 | grep 'beyond the radius'")
add_test(NAME include-order COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/whole/includes.sh" "${PROJECT_SOURCE_DIR}/include/cobble")

# A test that the source does not compile, and says what its first line does.
function(cobble_add_misuse prefix source)
  get_filename_component(name "${source}" NAME_WE)
  set(name ${prefix}-${name})
  file(STRINGS "${source}" expected LIMIT_COUNT 1)
  string(REPLACE "// Must not compile: " "" expected "${expected}")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${name} PRIVATE cobble::cobble)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target ${name})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}" LABELS build RESOURCE_LOCK build)
endfunction()

add_subdirectory(lifetime)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT has_gpu)
  add_subdirectory(simd)
endif()
if(COBBLE_TEST_FIBERS)
  add_subdirectory(fibers)
endif()

include(snippets.cmake)

add_executable(cobble-released released/main.cpp)
target_include_directories(cobble-released PRIVATE .)
target_include_directories(cobble-released SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cobble-released PRIVATE cobble::cobble)
target_compile_options(cobble-released PRIVATE -O0) # It has every kernel, and runs few.
add_test(NAME released COMMAND bash -c "'$<TARGET_FILE:cobble-released>' <<< '0 0' > /dev/null")
add_test(NAME snippet-bodies COMMAND cobble-released snippets)

if(COBBLE_BUILD_EXAMPLES)
  add_test(NAME programs COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/programs/check.sh" "$<TARGET_FILE_DIR:cobble-mine>")
  add_test(NAME programs-on-rows COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/programs/rows.sh" "$<TARGET_FILE_DIR:cobble-mine>")
  add_test(NAME io-program COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/programs/io.sh" "$<TARGET_FILE_DIR:cobble-io>")
endif()

if(TARGET cobble-pointers)
  add_test(NAME pointers COMMAND cobble-pointers)
endif()

if(TARGET cobble-image)
  add_test(NAME pictures COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/programs/pictures.sh" "$<TARGET_FILE_DIR:cobble-image>")
endif()

if(MPI_CXX_FOUND)
  add_executable(cobble-mpi-tests support/main.cpp mpi/ranks.cpp mpi/steps.cpp)
  set_target_properties(cobble-mpi-tests PROPERTIES UNITY_BUILD ON)
  target_link_libraries(cobble-mpi-tests PRIVATE cobble::cobble cobble-test-runner MPI::MPI_CXX)
  foreach(ranks 1 2 3 4 5 6)
    set(cases "")
    if(ranks GREATER 3)
      set(cases "[steps]")
    endif()
    add_test(NAME mpi-${ranks} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:cobble-mpi-tests> ${cases})
    list(APPEND mpi_tests mpi-${ranks})
  endforeach()
  if(COBBLE_BUILD_EXAMPLES)
    add_test(NAME mpi-programs COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/programs/mpi.sh" "$<TARGET_FILE_DIR:cobble-mine>"
      "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})
    list(APPEND mpi_tests mpi-programs)
  endif()
  if(TARGET cobble-wave)
    add_test(NAME simulations COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/programs/simulations.sh" "$<TARGET_FILE_DIR:cobble-wave>"
      "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})
    list(APPEND mpi_tests simulations)
  endif()
  # Open MPI needs leave to run in a container: as root, and on fewer cores than ranks.
  set_tests_properties(${mpi_tests} PROPERTIES TIMEOUT 300 RUN_SERIAL ON ENVIRONMENT
    "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe")
endif()

# These run the compiler, and carry the label "build".
file(GLOB misuses CONFIGURE_DEPENDS misuse/*.cpp)
foreach(source IN LISTS misuses)
  cobble_add_misuse(misuse "${source}")
endforeach()

set(routes add_subdirectory FetchContent)
if(COBBLE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  list(APPEND routes install archive)
  if(COBBLE_DPKG_SHLIBDEPS)
    list(APPEND routes debian)
  endif()
endif()
foreach(route IN LISTS routes)
  add_test(NAME package-${route} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh" ${route} "${PROJECT_SOURCE_DIR}"
    "${PROJECT_BINARY_DIR}" "-DKokkos_DIR=${Kokkos_DIR}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
  set_tests_properties(package-${route} PROPERTIES LABELS build)
endforeach()

add_test(NAME package-hopper COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/package/hopper.sh" "${PROJECT_SOURCE_DIR}")
set_tests_properties(package-hopper PROPERTIES LABELS build)

add_library(cobble-every-call OBJECT EXCLUDE_FROM_ALL every_tuned_call.cpp example_kernels.cpp float_calls.cpp row_calls.cpp)
set_target_properties(cobble-every-call PROPERTIES UNITY_BUILD ON)
target_link_libraries(cobble-every-call PRIVATE cobble::cobble)

# tests/fuzz/run.sh links this with libFuzzer. Here it only gets a compile command, for clang-tidy.
add_library(cobble-fuzz-target OBJECT EXCLUDE_FROM_ALL fuzz/readers.cpp)
target_link_libraries(cobble-fuzz-target PRIVATE cobble::cobble)
