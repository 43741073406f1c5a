# Vectors and ids alone, so that the physics can use them without seeing the wire format.
add_library(tautline_basics INTERFACE)
target_include_directories(tautline_basics INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)

include(state_line.cmake)
