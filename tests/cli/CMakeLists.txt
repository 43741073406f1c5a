tautline_add_test(server_cli_test
    SOURCES event_backlog_test.cpp progress_test.cpp state_line_test.cpp
    LIBRARIES tautline_offline_verbs tautline_state_line)
tautline_add_test(client_cli_test
    SOURCES reply_timer_test.cpp ${PROJECT_SOURCE_DIR}/client/cli/reply_timer.cpp
    LIBRARIES tautline_client)

find_program(TAUTLINE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME ServerProgram COMMAND ${TAUTLINE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/server_program_test.py)
set_tests_properties(ServerProgram PROPERTIES ENVIRONMENT TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server> TIMEOUT 300)

add_test(NAME ClientProgram COMMAND ${TAUTLINE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/client_program_test.py)
set_tests_properties(ClientProgram PROPERTIES TIMEOUT 300 ENVIRONMENT
    "TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>;TAUTLINE_CLIENT_PROGRAM=$<TARGET_FILE:tautline>")
