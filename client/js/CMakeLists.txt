find_program(TAUTLINE_NPM npm)
if(NOT TAUTLINE_NPM)
    message(FATAL_ERROR "The page needs npm. Install it, or leave the page out with -DTAUTLINE_WEB=OFF.")
endif()

# The packages and the generated code stay beside the source, where editors and the type checker look for them.
function(tautline_npm_install result)
    set(${result} ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
    add_custom_command(
        OUTPUT ${${result}}
        COMMAND ${TAUTLINE_NPM} ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel error
        DEPENDS package-lock.json
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
    return(PROPAGATE ${result})
endfunction()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
tautline_npm_install(installed)

set(messages world room command session site)
list(TRANSFORM messages REPLACE ".+" ${PROJECT_SOURCE_DIR}/proto/tautline/v1/\\0.proto OUTPUT_VARIABLE protos)
list(TRANSFORM messages REPLACE ".+" ${here}/generated/tautline/v1/\\0_pb.ts OUTPUT_VARIABLE generated)
add_custom_command(
    OUTPUT ${generated}
    COMMAND ${CMAKE_COMMAND} -E env PROTOC=$<TARGET_FILE:protobuf::protoc> ${TAUTLINE_NPM} run --silent generate
    DEPENDS ${protos} ${installed}
    WORKING_DIRECTORY ${here}
    VERBATIM)

# For Node, in the tests and the example.
file(GLOB sources CONFIGURE_DEPENDS src/*)
add_custom_command(
    OUTPUT ${here}/dist/src/node.js
    COMMAND ${TAUTLINE_NPM} run --silent compile
    COMMAND ${CMAKE_COMMAND} -E touch dist/src/node.js
    DEPENDS ${sources} ${generated}
    WORKING_DIRECTORY ${here}
    VERBATIM)
add_custom_target(tautline_js DEPENDS ${here}/dist/src/node.js)

set(TAUTLINE_JS_SOURCES ${sources} ${generated} PARENT_SCOPE)
set(TAUTLINE_ESBUILD ${here}/node_modules/.bin/esbuild PARENT_SCOPE)
