add_library(tautline_app STATIC
    folder_journal.cpp
    gauge.cpp
    group_rooms.cpp
    hosted_room.cpp
    inbox.cpp
    manager.cpp
    outbox.cpp
    pool.cpp
    runner.cpp
    server.cpp
    snapshot_timer.cpp
    stored_rooms.cpp
    ticker.cpp
    work_in_hand.cpp)
target_link_libraries(tautline_app PUBLIC tautline_net tautline_store PRIVATE tautline_group)
