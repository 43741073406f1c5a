add_library(tautline_net STATIC
    metrics.cpp
    lobby/broadcasts.cpp
    lobby/census.cpp
    lobby/command_ledger.cpp
    lobby/lobby.cpp
    lobby/matches.cpp
    lobby/moderation.cpp
    lobby/people.cpp
    lobby/roster.cpp
    rooms/attendees.cpp
    rooms/event_log.cpp
    rooms/feed.cpp
    rooms/people_list.cpp
    rooms/room_output.cpp
    rooms/served_room.cpp
    rooms/stored_players.cpp
    session/outflow.cpp
    session/routing.cpp
    session/session.cpp
    session/udp_path.cpp
    session/update_reader.cpp
    sockets/bind.cpp
    sockets/datagram_io.cpp
    sockets/lane.cpp
    sockets/listener.cpp
    sockets/own_name.cpp
    sockets/tcp_connection.cpp
    sockets/udp_reader.cpp
    sockets/udp_writer.cpp
    web/file_answer.cpp
    web/http.cpp
    web/page_origins.cpp
    web/served_file.cpp
    web/site.cpp
    web/web_folder.cpp
    web/web_port.cpp
    web/web_socket.cpp)
target_include_directories(tautline_net PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
target_link_libraries(tautline_net
    PUBLIC tautline_room spdlog::spdlog
    PRIVATE tautline_asio wslay prometheus::core $<BUILD_INTERFACE:tautline_beast>)
# Beast includes Boost's copy of Asio, which is best kept apart from the standalone one.
set_source_files_properties(web/http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
