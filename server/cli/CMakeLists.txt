find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

# The verbs that need no network, as a library so that tests can reach their parts.
add_library(tautline_offline_verbs STATIC
    csv_report.cpp
    event_facts.cpp
    json_report.cpp
    output.cpp
    progress.cpp
    scenes.cpp
    simulate.cpp)
target_link_libraries(tautline_offline_verbs PUBLIC tautline_scene PRIVATE tautline_common tautline_state_line fmt::fmt)

add_executable(tautline-server main.cpp serve.cpp)
target_link_libraries(tautline-server PRIVATE tautline_app tautline_offline_verbs CLI11::CLI11)
target_compile_definitions(tautline-server PRIVATE TAUTLINE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)
