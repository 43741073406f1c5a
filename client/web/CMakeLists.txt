tautline_npm_install(installed)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* static/*)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
set(files ${page}/index.html ${page}/icon.svg ${page}/app.js ${page}/app.css ${page}/tautline.js)
set(bundling --outdir=${page} --bundle --minify --log-level=warning --target=es2020,safari15 --legal-comments=eof)
add_custom_command(
    OUTPUT ${files}
    COMMAND ${TAUTLINE_ESBUILD} app=src/main.ts ${bundling}
    COMMAND ${TAUTLINE_ESBUILD} tautline=../js/src/index.ts --format=esm ${bundling}
    COMMAND ${CMAKE_COMMAND} -E copy static/index.html static/icon.svg ${page}
    DEPENDS ${sources} ${installed} ${TAUTLINE_JS_SOURCES}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
add_custom_target(tautline_page DEPENDS ${files})
add_dependencies(tautline_page tautline_js)

set(TAUTLINE_PAGE_FOLDER ${page} PARENT_SCOPE)
set(TAUTLINE_PAGE_FILES ${files} PARENT_SCOPE)
