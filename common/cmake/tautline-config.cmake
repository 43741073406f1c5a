# Gives tautline::client, tautline::testing, and the programs tautline::tautline and tautline::tautline-server.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
if(NOT TARGET GTest::gmock)
    find_package(GTest QUIET)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/tautline-targets.cmake)
