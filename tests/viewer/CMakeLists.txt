tautline_add_test(viewer_logic_test
    SOURCES camera_test.cpp canvas_test.cpp captions_test.cpp gestures_test.cpp refusals_test.cpp region_test.cpp
            route_curve_test.cpp string_curve_test.cpp
    LIBRARIES tautline_viewer_logic)

find_package(PNG REQUIRED)
tautline_add_test(window_test
    SOURCES view_verb_test.cpp viewer_test.cpp
    LIBRARIES tautline_viewer tautline_testing PNG::PNG)
add_dependencies(window_test tautline)
target_compile_definitions(window_test PRIVATE TAUTLINE_PROGRAM="$<TARGET_FILE:tautline>"
                                               TAUTLINE_NO_FONTS="${CMAKE_CURRENT_SOURCE_DIR}/no_fonts.conf")
