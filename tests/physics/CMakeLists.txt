tautline_add_test(physics_test
    SOURCES laws_test.cpp
    LIBRARIES tautline_physics)
