add_library(tautline_app STATIC inbox.cpp server.cpp tick_loop.cpp)
target_link_libraries(tautline_app PUBLIC tautline_net)
