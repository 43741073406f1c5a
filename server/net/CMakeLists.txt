find_package(spdlog REQUIRED)

add_library(tautline_net STATIC command_ledger.cpp feed.cpp lobby.cpp outflow.cpp roster.cpp session.cpp udp_path.cpp
                                bind.cpp datagram_io.cpp listener.cpp tcp_connection.cpp udp_sockets.cpp)
target_link_libraries(tautline_net PUBLIC tautline_room spdlog::spdlog PRIVATE tautline_asio)
