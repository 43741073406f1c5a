tautline_add_test(room_test SOURCES pacer_test.cpp room_test.cpp LIBRARIES tautline_room)
