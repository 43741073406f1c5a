include(GoogleTest)

# Tests labelled `asan` also run under ASan with UBSan. Those labelled `threads` run under these and under TSan.
add_custom_target(asan-tests)
add_custom_target(threads-tests)

# tautline_add_test(NAME [LABEL asan|threads [SLOW pattern...]] SOURCES file... LIBRARIES target...) makes one GoogleTest
# program and registers its cases. Those that match SLOW get "-slow" after the label, and CI does not sanitize them.
function(tautline_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" LABEL "SLOW;SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    target_compile_options(${name} PRIVATE -Og) # Tests spend their time in the libraries; this compiles faster.
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
    if(arg_LABEL)
        add_dependencies(${arg_LABEL}-tests ${name})
        list(APPEND discovery LABELS ${arg_LABEL})
    endif()
    if(arg_SLOW)
        list(JOIN arg_SLOW ":" slow)
        gtest_discover_tests(${name} TEST_FILTER -${slow} ${discovery})
        gtest_discover_tests(${name} TEST_FILTER ${slow} ${discovery} LABELS ${arg_LABEL}-slow)
    else()
        gtest_discover_tests(${name} ${discovery})
    endif()
endfunction()

# Debian's Python is the one that sees Debian's packages.
find_program(TAUTLINE_PYTHON python3 HINTS /usr/bin REQUIRED)

# tautline_add_program_test(NAME MODULE) registers a Python module under tests/ that runs the two programs.
function(tautline_add_program_test name module)
    add_test(NAME ${name} COMMAND ${TAUTLINE_PYTHON} -B -m ${module} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
        "TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server>;TAUTLINE_CLIENT_PROGRAM=$<TARGET_FILE:tautline>;\
PYTHONPATH=${PROJECT_SOURCE_DIR}/client/python")
endfunction()

add_subdirectory(common)
add_subdirectory(physics)
add_subdirectory(acceptance)
add_subdirectory(stress)
add_subdirectory(streams)
add_subdirectory(scene)
add_subdirectory(room)
add_subdirectory(net)
add_subdirectory(client)
add_subdirectory(cli)
add_subdirectory(e2e)
add_subdirectory(store)
add_subdirectory(hosting)
add_subdirectory(group)
add_subdirectory(bots)
add_subdirectory(python)
add_subdirectory(web)
add_subdirectory(fuzz)
add_subdirectory(bench)
if(TAUTLINE_VIEWER)
    add_subdirectory(viewer)
endif()
