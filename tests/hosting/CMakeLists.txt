tautline_add_test(hosting_test LABEL threads
    SOURCES tick_limiter_test.cpp people_test.cpp world_test.cpp ../e2e/relay.cpp
    LIBRARIES tautline_app tautline_testing tautline_common tautline_asio)

tautline_add_program_test(HostingPrograms hosting.programs_test)
