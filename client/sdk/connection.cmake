# The connection: its sockets, security and recovery.
target_sources(tautline_client PRIVATE src/carrier.cpp src/link_conditions.cpp src/simulated_link.cpp)
