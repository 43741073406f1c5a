# Built only on demand, as the target `peers`, so that nothing else needs their libraries.
add_library(peer_main OBJECT EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(peer_main PUBLIC tautline_scene tautline_state_line)

add_custom_target(peers)
foreach(engine IN ITEMS box2d chipmunk)
    add_executable(peer-${engine} EXCLUDE_FROM_ALL ${engine}.cpp)
    target_link_libraries(peer-${engine} PRIVATE peer_main ${engine})
    set_target_properties(peer-${engine} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_dependencies(peers peer-${engine})
endforeach()
