# The verbs that need no network, as a library so that tests can reach their parts.
add_library(tautline_offline_verbs STATIC
    csv_report.cpp
    json_report.cpp
    output.cpp
    progress.cpp
    replay.cpp
    scenes.cpp
    simulate.cpp
    transfer.cpp)
target_link_libraries(tautline_offline_verbs PUBLIC tautline_scene PRIVATE tautline_room tautline_postgres tautline_state_line fmt::fmt)

add_executable(tautline-server banner.cpp log.cpp main.cpp page.cpp serve.cpp)
target_link_libraries(tautline-server
    PRIVATE tautline_app tautline_offline_verbs tautline_state_line CLI11::CLI11 tautline_qr)
target_compile_definitions(tautline-server PRIVATE TAUTLINE_VERSION="${PROJECT_VERSION}")

# CLI11 is slow to optimise and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(TAUTLINE_WEB)
    add_dependencies(tautline-server tautline_page)
    set_source_files_properties(page.cpp PROPERTIES
        COMPILE_DEFINITIONS TAUTLINE_PAGE_FOLDER="${TAUTLINE_PAGE_FOLDER}"
        OBJECT_DEPENDS "${TAUTLINE_PAGE_FILES}")
endif()
