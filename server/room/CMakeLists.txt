add_library(tautline_room STATIC
    actions.cpp
    describe.cpp
    events.cpp
    hands.cpp
    history.cpp
    lock_step.cpp
    lookup.cpp
    outcome.cpp
    pacer.cpp
    roles.cpp
    room.cpp
    room_commands.cpp
    room_records.cpp
    room_rules.cpp
    room_steps.cpp
    sandbox.cpp
    saved_world.cpp)
target_link_libraries(tautline_room PUBLIC tautline_scene tautline_common PRIVATE fmt::fmt)
