find_package(SDL2 2.0.22 REQUIRED)
find_package(SDL2_ttf 2.20 REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(PNG REQUIRED)

add_library(tautline_viewer STATIC display.cpp overlay.cpp show.cpp text.cpp viewer.cpp window.cpp)
target_link_libraries(tautline_viewer PUBLIC tautline_viewer_logic SDL2::SDL2 SDL2_ttf::SDL2_ttf
                                      PRIVATE Fontconfig::Fontconfig PNG::PNG)
