tautline_add_test(net_test LABEL asan
    SOURCES lobby_test.cpp moderation_test.cpp pace_test.cpp people_test.cpp roster_test.cpp seats_test.cpp
        session_test.cpp session_udp_test.cpp still_room_test.cpp stored_players_test.cpp
    LIBRARIES tautline_net tautline_client)
