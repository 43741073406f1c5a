# The line of JSON in which both programs print a world's state.
find_package(nlohmann_json 3.11 REQUIRED)
add_library(tautline_state_line STATIC ${CMAKE_CURRENT_LIST_DIR}/state_line.cpp)
target_link_libraries(tautline_state_line PUBLIC tautline_basics PRIVATE nlohmann_json::nlohmann_json)
