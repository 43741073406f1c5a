find_package(spdlog REQUIRED)

add_library(tautline_net STATIC feed.cpp outflow.cpp session.cpp udp_path.cpp
                                bind.cpp listener.cpp tcp_connection.cpp udp_sockets.cpp)
target_link_libraries(tautline_net PUBLIC tautline_room spdlog::spdlog PRIVATE tautline_asio)
