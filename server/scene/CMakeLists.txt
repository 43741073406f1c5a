# Each is a file in built_in/. They are listed to people in this order.
set(built_in_names playground cradle pendulum billiards wrecking-ball double-pendulum bola galton-board gas net
    atwood block-and-tackle galileos-peg tetherball slingshot puck coupled-springs resonance kapitza truss-bridge
    loop-the-loop)
set(built_in_entries "")
foreach(name IN LISTS built_in_names)
    set(path ${CMAKE_CURRENT_SOURCE_DIR}/built_in/${name}.json)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    string(APPEND built_in_entries "{\"${name}\", R\"scene(${text})scene\"},\n")
endforeach()
configure_file(built_in.cpp.in built_in.cpp @ONLY)

add_library(tautline_scene STATIC
    build.cpp
    change.cpp
    directory.cpp
    draft.cpp
    event_facts.cpp
    export.cpp
    json.cpp
    load.cpp
    names.cpp
    rope.cpp
    syntax_fault.cpp
    text.cpp
    values.cpp
    wording.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
target_link_libraries(tautline_scene PUBLIC tautline_physics PRIVATE tautline_common tautline_state_line fmt::fmt nlohmann_json::nlohmann_json)
