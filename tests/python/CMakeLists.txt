add_test(NAME PythonPackage COMMAND ${TAUTLINE_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(PythonPackage PROPERTIES TIMEOUT 600
    ENVIRONMENT TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>)
