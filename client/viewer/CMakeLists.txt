# The camera, gestures and geometry know nothing of SDL, so they are tested without a display.
add_library(tautline_viewer_logic STATIC camera.cpp canvas.cpp captions.cpp flick.cpp gestures.cpp labels.cpp
                                         outlines.cpp refusals.cpp region.cpp route_curve.cpp string_curve.cpp
                                         tie_painter.cpp world_painter.cpp)
target_link_libraries(tautline_viewer_logic PUBLIC tautline_client PRIVATE fmt::fmt)

add_subdirectory(sdl)
