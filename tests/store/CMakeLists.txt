tautline_add_test(store_test LABEL asan
    SOURCES store_test.cpp
    LIBRARIES tautline_testing tautline_app tautline_offline_verbs SQLiteCpp)

find_program(TAUTLINE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME StoringPrograms COMMAND ${TAUTLINE_PYTHON} -B -m store.programs_test
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
set_tests_properties(StoringPrograms PROPERTIES TIMEOUT 300 ENVIRONMENT
    "TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>;TAUTLINE_CLIENT_PROGRAM=$<TARGET_FILE:tautline>")
