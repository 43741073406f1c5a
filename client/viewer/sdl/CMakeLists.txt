find_package(SDL2 2.0.22 REQUIRED)
find_package(SDL2_ttf 2.20 REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(PNG REQUIRED)

add_library(tautline_viewer STATIC display.cpp overlay.cpp show.cpp text.cpp viewer.cpp window.cpp x11_scale.cpp)
target_link_libraries(tautline_viewer PUBLIC tautline_viewer_logic SDL2::SDL2 SDL2_ttf::SDL2_ttf
                                      PRIVATE Fontconfig::Fontconfig PNG::PNG)

find_package(X11 QUIET)
if(X11_FOUND)
    target_link_libraries(tautline_viewer PRIVATE X11::X11)
endif()
set_source_files_properties(x11_scale.cpp PROPERTIES COMPILE_DEFINITIONS TAUTLINE_X11=$<BOOL:${X11_FOUND}>)
