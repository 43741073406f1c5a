find_package(CLI11 REQUIRED)

add_executable(tautline commands.cpp dial.cpp main.cpp output.cpp reply_timer.cpp swarm.cpp view.cpp watch.cpp)
target_link_libraries(tautline PRIVATE tautline_client tautline_state_line CLI11::CLI11)
target_compile_definitions(tautline PRIVATE TAUTLINE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(TAUTLINE_VIEWER)
    target_link_libraries(tautline PRIVATE tautline_viewer)
endif()
set_source_files_properties(view.cpp PROPERTIES COMPILE_DEFINITIONS TAUTLINE_VIEWER=$<BOOL:${TAUTLINE_VIEWER}>)
