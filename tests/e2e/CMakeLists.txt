tautline_add_test(e2e_test LABEL threads
    SOURCES bad_clients_test.cpp bots_test.cpp listening_test.cpp reconnecting_test.cpp relay.cpp
    LIBRARIES tautline_testing tautline_app tautline_asio)

find_program(TAUTLINE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME BothPrograms COMMAND ${TAUTLINE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py)
add_test(NAME BothProgramsGuarded COMMAND ${TAUTLINE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/security_test.py)
set_tests_properties(BothPrograms BothProgramsGuarded PROPERTIES TIMEOUT 300 ENVIRONMENT
    "TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>;TAUTLINE_CLIENT_PROGRAM=$<TARGET_FILE:tautline>")
