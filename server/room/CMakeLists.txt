add_library(tautline_room STATIC actions.cpp describe.cpp pacer.cpp room.cpp)
target_link_libraries(tautline_room PUBLIC tautline_scene tautline_common)
