tautline_add_test(server_cli_test
    SOURCES event_backlog_test.cpp progress_test.cpp state_line_test.cpp
    LIBRARIES tautline_offline_verbs tautline_state_line)
tautline_add_test(client_cli_test
    SOURCES reply_timer_test.cpp ${PROJECT_SOURCE_DIR}/client/cli/reply_timer.cpp
            room_text_test.cpp ${PROJECT_SOURCE_DIR}/client/cli/room_json.cpp ${PROJECT_SOURCE_DIR}/client/cli/room_tables.cpp
    LIBRARIES tautline_client tautline_state_line fmt::fmt)

tautline_add_program_test(ServerProgram cli.server_program_test)
tautline_add_program_test(ClientProgram cli.client_program_test)
