tautline_add_test(client_test LABEL asan
    SOURCES client_session_test.cpp itinerary_test.cpp render_clock_test.cpp replica_test.cpp timeline_test.cpp
            resume_test.cpp routes_between_test.cpp simulated_link_test.cpp still_world_test.cpp
    LIBRARIES tautline_client tautline_net)
