# Vectors and ids alone, so that the physics can use them without seeing the wire format.
add_library(tautline_basics INTERFACE)
target_include_directories(tautline_basics INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)

include(state_line.cmake)

find_package(OpenSSL 3 REQUIRED)

add_library(tautline_common STATIC datagram_seal.cpp find_body.cpp framing.cpp secrets.cpp snapshot_codec.cpp
                                   structure_decoder.cpp structure_encoder.cpp text.cpp tls.cpp)
target_link_libraries(tautline_common PUBLIC tautline_basics tautline_proto OpenSSL::Crypto OpenSSL::SSL)

# Standalone Asio is headers alone. Link it privately: a file that includes it is slow to compile.
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
add_library(tautline_asio INTERFACE)
target_include_directories(tautline_asio SYSTEM INTERFACE ${ASIO_INCLUDE_DIR})
target_compile_definitions(tautline_asio INTERFACE ASIO_NO_DEPRECATED)
target_link_libraries(tautline_asio INTERFACE Threads::Threads)

include(compact.cmake)
