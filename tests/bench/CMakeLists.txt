add_subdirectory(peers)

# Built only on demand.
find_package(benchmark REQUIRED)
add_executable(bench-scaling EXCLUDE_FROM_ALL scaling.cpp)
target_link_libraries(bench-scaling PRIVATE tautline_stress_scenes CLI11::CLI11 fmt::fmt)
add_executable(bench-hostile EXCLUDE_FROM_ALL hostile.cpp)
target_link_libraries(bench-hostile PRIVATE tautline_stress_scenes tautline_counted_heap CLI11::CLI11 fmt::fmt)
add_executable(bench-kernels EXCLUDE_FROM_ALL kernels.cpp scene_ticks.cpp)
target_link_libraries(bench-kernels PRIVATE tautline_stress_scenes tautline_scene benchmark::benchmark)
target_compile_options(bench-kernels PRIVATE -fno-math-errno) # As the physics is, whose inline kernels it times.
add_executable(bench-lock-step EXCLUDE_FROM_ALL lock_step.cpp)
target_link_libraries(bench-lock-step PRIVATE tautline::testing)
target_compile_options(bench-lock-step PRIVATE -O1)
add_executable(bench-edits EXCLUDE_FROM_ALL edits.cpp)
target_link_libraries(bench-edits PRIVATE tautline::testing tautline_room fmt::fmt)
target_compile_options(bench-edits PRIVATE -O1)
add_executable(bench-latency EXCLUDE_FROM_ALL latency.cpp)
target_link_libraries(bench-latency PRIVATE tautline::testing)
target_compile_options(bench-latency PRIVATE -O1)
set_target_properties(bench-scaling bench-hostile bench-kernels bench-lock-step bench-edits bench-latency
    PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
