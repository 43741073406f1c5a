include(GoogleTest)

# tautline_add_test(NAME SOURCES file... LIBRARIES target...) makes one GoogleTest program and registers its cases.
function(tautline_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    target_compile_options(${name} PRIVATE -O1) # Tests spend their time in the libraries; this compiles faster.
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(common)
add_subdirectory(physics)
add_subdirectory(scene)
add_subdirectory(room)
add_subdirectory(net)
add_subdirectory(client)
add_subdirectory(cli)
add_subdirectory(e2e)
if(TAUTLINE_VIEWER)
    add_subdirectory(viewer)
endif()
