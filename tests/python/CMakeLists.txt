add_test(NAME PythonPackage COMMAND ${TAUTLINE_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(PythonPackage PROPERTIES TIMEOUT 600
    ENVIRONMENT TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>)

# `./dev setup test` makes this environment. Without it these are skipped.
set(gym_python ${PROJECT_SOURCE_DIR}/.cache/gym-python/bin/python)
if(NOT TAUTLINE_WEB)
    set(without_page -k "not has_a_page")
endif()
add_test(NAME PythonExtras COMMAND ${gym_python} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/extras ${without_page})
set_tests_properties(PythonExtras PROPERTIES TIMEOUT 600
    ENVIRONMENT TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>)
if(NOT EXISTS ${gym_python})
    set_tests_properties(PythonExtras PROPERTIES DISABLED ON)
endif()
