tautline_add_test(hosting_test LABEL threads
    SOURCES tick_limiter_test.cpp people_test.cpp world_test.cpp ../e2e/relay.cpp
    LIBRARIES tautline_app tautline_testing tautline_common tautline_asio)

find_program(TAUTLINE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME HostingPrograms COMMAND ${TAUTLINE_PYTHON} -B -m hosting.programs_test
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
set_tests_properties(HostingPrograms PROPERTIES TIMEOUT 300 ENVIRONMENT
    "TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>;TAUTLINE_CLIENT_PROGRAM=$<TARGET_FILE:tautline>")
