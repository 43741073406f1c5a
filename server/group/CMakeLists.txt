add_library(tautline_group STATIC
    channel.cpp
    commands.cpp
    errands.cpp
    finder.cpp
    group.cpp
    holdings.cpp
    peer_link.cpp
    peers.cpp
    rulings.cpp
    steward.cpp
    usher.cpp)
target_link_libraries(tautline_group PUBLIC tautline_net tautline_postgres PRIVATE tautline_asio)
# Asio 1.22 does not detect coroutines under Clang with libstdc++.
target_compile_definitions(tautline_group PRIVATE ASIO_HAS_CO_AWAIT=1 ASIO_HAS_STD_COROUTINE=1)
# It waits far more than it works, so -O1 will do. GCC warns wrongly of every lambda in a coroutine of an included file.
target_compile_options(tautline_group PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
