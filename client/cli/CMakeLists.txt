add_executable(tautline
    clock_verbs.cpp
    dial.cpp
    edit_verbs.cpp
    main.cpp
    output.cpp
    reply_timer.cpp
    room_json.cpp
    room_tables.cpp
    room_verbs.cpp
    swarm.cpp
    values_verb.cpp
    verb.cpp
    view.cpp
    watch.cpp)
target_link_libraries(tautline PRIVATE tautline_client tautline_state_line CLI11::CLI11 fmt::fmt
                                       nlohmann_json::nlohmann_json)
target_compile_definitions(tautline PRIVATE TAUTLINE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise and runs once.
set_source_files_properties(dial.cpp main.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(TAUTLINE_VIEWER)
    target_link_libraries(tautline PRIVATE tautline_viewer)
endif()
set_source_files_properties(view.cpp PROPERTIES COMPILE_DEFINITIONS TAUTLINE_VIEWER=$<BOOL:${TAUTLINE_VIEWER}>)
