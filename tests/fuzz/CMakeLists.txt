# Every build has the targets and runs their seeds, so that they keep up with the code. Only Clang has libFuzzer.
add_library(tautline_fuzz_targets STATIC client_target.cpp scene_target.cpp seeds.cpp server_target.cpp web_target.cpp)
target_link_libraries(tautline_fuzz_targets PUBLIC tautline_client tautline_net)
tautline_add_test(fuzz_test SOURCES fuzz_test.cpp LIBRARIES tautline_fuzz_targets)

add_executable(fuzz-seeds EXCLUDE_FROM_ALL write_seeds.cpp)
target_link_libraries(fuzz-seeds PRIVATE tautline_fuzz_targets)

add_custom_target(fuzzers)
add_dependencies(fuzzers fuzz-seeds)
foreach(name server client scene web)
    add_executable(fuzz-${name} EXCLUDE_FROM_ALL entry.cpp)
    target_compile_definitions(fuzz-${name} PRIVATE TAUTLINE_FUZZ_TARGET=run_${name})
    target_link_libraries(fuzz-${name} PRIVATE tautline_fuzz_targets)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${name})
endforeach()
