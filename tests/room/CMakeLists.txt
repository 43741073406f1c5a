tautline_add_test(room_test LABEL asan
    SOURCES abandon_test.cpp caps_test.cpp edits_test.cpp journal_test.cpp pacer_test.cpp room_test.cpp transactions_test.cpp
        copy_sets_test.cpp machines_test.cpp shift_test.cpp undo_test.cpp undo_worlds_test.cpp
    LIBRARIES tautline_room fmt::fmt)
tautline_add_test(served_edits_test LABEL threads
    SOURCES served_edits_test.cpp ../e2e/relay.cpp
    LIBRARIES tautline_testing tautline_common tautline_asio)
