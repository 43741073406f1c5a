tautline_add_test(net_test SOURCES session_test.cpp session_udp_test.cpp LIBRARIES tautline_net)
