# Only its headers use GoogleTest, so it builds without that and takes whichever one the user's project has.
add_library(tautline_testing STATIC scene.cpp test_server.cpp)
target_include_directories(tautline_testing PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
target_link_libraries(tautline_testing
    PUBLIC tautline_client
    PRIVATE tautline_app tautline_state_line
    INTERFACE $<TARGET_NAME_IF_EXISTS:GTest::gmock>)
add_library(tautline::testing ALIAS tautline_testing)
