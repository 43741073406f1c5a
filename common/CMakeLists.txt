# Vectors and ids alone, so that the physics can use them without seeing the wire format.
add_library(tautline_basics INTERFACE)
target_include_directories(tautline_basics INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(tautline_basics INTERFACE cxx_std_20)

add_library(tautline_common STATIC
    find_part.cpp
    route_path.cpp
    text.cpp
    codec/compact_codec.cpp
    codec/rounded_snapshot.cpp
    codec/route_codec.cpp
    codec/snapshot_codec.cpp
    codec/structure_decoder.cpp
    codec/structure_encoder.cpp
    protocol/address.cpp
    protocol/framing.cpp
    security/datagram_seal.cpp
    security/secrets.cpp
    security/tls.cpp
    security/token_file.cpp)
target_link_libraries(tautline_common PUBLIC tautline_basics tautline_proto OpenSSL::Crypto OpenSSL::SSL)

# Standalone Asio is headers alone. Link it privately: a file that includes it is slow to compile.
add_library(tautline_asio INTERFACE)
target_compile_definitions(tautline_asio INTERFACE ASIO_NO_DEPRECATED)
target_link_libraries(tautline_asio INTERFACE Threads::Threads $<BUILD_INTERFACE:tautline_asio_headers>)
