# The line of JSON in which both programs print a world's state.
add_library(tautline_state_line STATIC state_line.cpp)
target_link_libraries(tautline_state_line PUBLIC tautline_basics PRIVATE nlohmann_json::nlohmann_json)
