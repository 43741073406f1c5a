add_library(tautline_app STATIC inbox.cpp manager.cpp outbox.cpp runner.cpp server.cpp stored_rooms.cpp tick_limiter.cpp)
target_link_libraries(tautline_app PUBLIC tautline_net tautline_store)
