add_library(tautline_net STATIC
    bind.cpp
    command_ledger.cpp
    datagram_io.cpp
    event_log.cpp
    feed.cpp
    listener.cpp
    lobby.cpp
    mail.cpp
    metrics.cpp
    news_reader.cpp
    outflow.cpp
    people.cpp
    roster.cpp
    routing.cpp
    session.cpp
    tcp_connection.cpp
    udp_path.cpp
    udp_sockets.cpp
    venue.cpp
    web/http.cpp
    web/site.cpp
    web/web_port.cpp
    web/web_socket.cpp)
target_include_directories(tautline_net PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
target_link_libraries(tautline_net
    PUBLIC tautline_room spdlog::spdlog
    PRIVATE tautline_asio wslay http_parser::http_parser prometheus::core)
