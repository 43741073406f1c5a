tautline_add_test(e2e_test LABEL threads
    SOURCES bad_clients_test.cpp bots_test.cpp listening_test.cpp reconnecting_test.cpp relay.cpp stuck_room_test.cpp
    LIBRARIES tautline_testing tautline_app tautline_asio)

tautline_add_program_test(BothPrograms e2e.programs_test)
tautline_add_program_test(BothProgramsGuarded e2e.security_test)
