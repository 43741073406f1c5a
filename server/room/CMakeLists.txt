add_library(tautline_room STATIC
    describe.cpp
    events.cpp
    hands.cpp
    lock_step.cpp
    outcome.cpp
    pacer.cpp
    part_budget.cpp
    publisher.cpp
    roles.cpp
    room.cpp
    room_rules.cpp
    round.cpp
    sandbox.cpp
    structure_cache.cpp
    edit/commands.cpp
    edit/impulse_cap.cpp
    edit/live_scene.cpp
    edit/lookup.cpp
    edit/part_count.cpp
    edit/transaction.cpp
    journal/history.cpp
    journal/recorded_world.cpp
    journal/recorder.cpp
    journal/redo.cpp
    journal/saved_world.cpp)
target_link_libraries(tautline_room PUBLIC tautline_scene tautline_common PRIVATE fmt::fmt)
