add_library(tautline_client STATIC
    src/answers.cpp
    src/burst_reader.cpp
    src/channel_stack.cpp
    src/client.cpp
    src/client_clock.cpp
    src/client_edits.cpp
    src/client_room.cpp
    src/client_session.cpp
    src/commands.cpp
    src/copies.cpp
    src/drawn_point.cpp
    src/flight.cpp
    src/guess.cpp
    src/guesses.cpp
    src/itinerary.cpp
    src/link_conditions.cpp
    src/link_gauge.cpp
    src/render_clock.cpp
    src/replica.cpp
    src/requests.cpp
    src/room_replica.cpp
    src/routes_between.cpp
    src/shared_decoding.cpp
    src/simulated_link.cpp
    src/socket_driver.cpp
    src/surroundings.cpp
    src/timeline.cpp
    src/udp_route.cpp
    src/values.cpp)
target_include_directories(tautline_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tautline_client PUBLIC tautline_basics Threads::Threads PRIVATE tautline_common tautline_asio)
add_library(tautline::client ALIAS tautline_client)
