tautline_add_test(bots_test
    SOURCES copies_test.cpp examples_test.cpp games_test.cpp library_test.cpp lock_step_test.cpp mechanisms_test.cpp
    LIBRARIES tautline::testing tautline_state_line fmt::fmt)
add_dependencies(bots_test tautline-server pump-pendulum pool-referee)
target_compile_definitions(bots_test PRIVATE TAUTLINE_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/")
