tautline_add_test(web_port_test LABEL threads SOURCES web_port_test.cpp LIBRARIES tautline_testing tautline_net)

if(NOT TAUTLINE_WEB)
    return()
endif()

add_executable(record-stream record_stream.cpp)
target_link_libraries(record-stream PRIVATE tautline_client tautline_net tautline_state_line)
target_compile_options(record-stream PRIVATE -Og)
set_target_properties(record-stream PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

find_program(TAUTLINE_NODE node REQUIRED)
set(programs
    TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>
    TAUTLINE_CLIENT_PROGRAM=$<TARGET_FILE:tautline>
    TAUTLINE_RECORDER_PROGRAM=$<TARGET_FILE:record-stream>
    TAUTLINE_REFEREE_PROGRAM=$<TARGET_FILE:pool-referee>)
file(GLOB page_tests CONFIGURE_DEPENDS *.test.mjs)
foreach(file IN LISTS page_tests)
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME Page.${name} COMMAND ${TAUTLINE_NODE} --test ${file})
    set_tests_properties(Page.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${programs}")
endforeach()

# The tests whose titles end in "[core]" run in Firefox too. One file at a time, since ctest counts this as one job.
add_test(NAME Page.CoreInFirefox
    COMMAND ${TAUTLINE_NODE} --test --test-concurrency=1 "--test-name-pattern=\\[core\\]$" ${page_tests})
# It is the longest of all, so it starts first.
set_tests_properties(Page.CoreInFirefox PROPERTIES TIMEOUT 900 COST 200 ENVIRONMENT "${programs};TAUTLINE_BROWSER=firefox")
