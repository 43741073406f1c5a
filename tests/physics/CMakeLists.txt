tautline_add_test(physics_test LABEL asan
    SOURCES arcs_test.cpp checkpoint_test.cpp edits_test.cpp events_test.cpp flight_test.cpp
            groups_test.cpp laws_test.cpp lone_pendulum_test.cpp lone_ropes_test.cpp mechanisms_test.cpp
            readings_test.cpp routes_test.cpp small_effects_test.cpp textbook_test.cpp tracks_test.cpp
            waking_test.cpp
    LIBRARIES tautline_physics)

# These reach past World.
tautline_add_test(physics_parts_test LABEL asan
    SOURCES chain_contacts_test.cpp grid_test.cpp layout_test.cpp
    LIBRARIES tautline_physics)

find_package(rapidcheck REQUIRED)
tautline_add_test(physics_properties_test
    SOURCES properties_test.cpp random_scene.cpp
    LIBRARIES tautline_physics rapidcheck)
