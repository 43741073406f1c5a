find_program(TAUTLINE_NPM npm)
if(NOT TAUTLINE_NPM)
    message(FATAL_ERROR "The page needs npm. Install it, or leave the page out with -DTAUTLINE_WEB=OFF.")
endif()

# The packages and the generated code stay beside the source, where editors and the type checker look for them.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(installed ${here}/node_modules/.package-lock.json)
add_custom_command(
    OUTPUT ${installed}
    COMMAND ${TAUTLINE_NPM} ci --no-audit --no-fund --loglevel error
    DEPENDS package-lock.json
    WORKING_DIRECTORY ${here}
    VERBATIM)

set(messages world room command session site)
list(TRANSFORM messages REPLACE ".+" ${PROJECT_SOURCE_DIR}/proto/tautline/v1/\\0.proto OUTPUT_VARIABLE protos)
list(TRANSFORM messages REPLACE ".+" ${here}/generated/tautline/v1/\\0_pb.ts OUTPUT_VARIABLE generated)
add_custom_command(
    OUTPUT ${generated}
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --plugin=${here}/node_modules/.bin/protoc-gen-es
            --es_out=${here}/generated --es_opt=target=ts ${protos}
    DEPENDS ${protos} ${installed}
    VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* static/*)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
set(files ${page}/index.html ${page}/icon.svg ${page}/app.js ${page}/app.css)
add_custom_command(
    OUTPUT ${files}
    COMMAND node_modules/.bin/esbuild app=src/main.ts --outdir=${page} --bundle --minify --log-level=warning
            --target=es2020,safari15 --legal-comments=eof
    COMMAND ${CMAKE_COMMAND} -E copy static/index.html static/icon.svg ${page}
    DEPENDS ${sources} ${generated}
    WORKING_DIRECTORY ${here}
    VERBATIM)
add_custom_target(tautline_page DEPENDS ${files})

set(TAUTLINE_PAGE_FOLDER ${page} PARENT_SCOPE)
set(TAUTLINE_PAGE_FILES ${files} PARENT_SCOPE)
