# A user's project, which takes Cobble by the route in ROUTE.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)

if(ROUTE STREQUAL "add_subdirectory")
  add_subdirectory("${FROM}" cobble)
elseif(ROUTE STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(cobble GIT_REPOSITORY "file://${FROM}" GIT_TAG main)
  FetchContent_MakeAvailable(cobble)
else()
  find_package(cobble 0.1 REQUIRED PATHS "${FROM}" NO_DEFAULT_PATH)
  add_compile_definitions("PACKAGE_VERSION=${cobble_VERSION_MAJOR} * 10000 + ${cobble_VERSION_MINOR} * 100 + ${cobble_VERSION_PATCH}")
  file(APPEND first.cpp "static_assert(COBBLE_VERSION == PACKAGE_VERSION);\n")
endif()

add_executable(first first.cpp)
target_link_libraries(first PRIVATE cobble::cobble)
