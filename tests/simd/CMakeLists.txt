foreach(set sse2 avx2)
  add_library(cobble-calls-${set} OBJECT calls.cpp)
  target_compile_options(cobble-calls-${set} PRIVATE -O0 -march=x86-64 -m${set})
  target_link_libraries(cobble-calls-${set} PRIVATE cobble::cobble)
endforeach()
add_test(NAME instruction-sets COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh"
  $<TARGET_OBJECTS:cobble-calls-sse2> $<TARGET_OBJECTS:cobble-calls-avx2>)
