add_library(tautline_stress_scenes STATIC crowds.cpp golden_scenes.cpp hostile.cpp run_hash.cpp scenes.cpp)
target_link_libraries(tautline_stress_scenes PUBLIC tautline_physics)
add_library(tautline_counted_heap OBJECT heap.cpp)
target_link_libraries(tautline_counted_heap PUBLIC tautline_basics)

tautline_add_test(stress_tests SOURCES stress_test.cpp LIBRARIES tautline_stress_scenes)
tautline_add_test(golden_tests SOURCES golden_test.cpp LIBRARIES tautline_stress_scenes)
tautline_add_test(quick_golden_tests LABEL asan SOURCES quick_golden_test.cpp LIBRARIES tautline_stress_scenes)
tautline_add_test(physics_threads_tests LABEL threads SOURCES threads_test.cpp LIBRARIES tautline_stress_scenes)
tautline_add_test(allocation_test SOURCES allocation_test.cpp LIBRARIES tautline_stress_scenes tautline_counted_heap)
tautline_add_test(hostile_tests SOURCES hostile_test.cpp LIBRARIES tautline_stress_scenes tautline_counted_heap)

tautline_add_test(crowd_tests SOURCES same_bits_test.cpp sleep_test.cpp LIBRARIES tautline_stress_scenes hwy::hwy)
# So that the tests see the instruction sets that the physics is compiled for.
target_compile_definitions(crowd_tests PRIVATE $<TARGET_PROPERTY:tautline_physics,COMPILE_DEFINITIONS>)
