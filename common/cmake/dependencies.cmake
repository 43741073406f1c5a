# What Tautline's libraries link. The build includes this, and so does the installed package.
find_package(Threads REQUIRED)
find_package(Protobuf REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(hwy REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(zstd REQUIRED)
find_package(wslay REQUIRED)

# For a library that has no CMake package, or one that wants more than is used here.
function(tautline_import target library header)
    if(TARGET ${target})
        return()
    endif()
    find_library(TAUTLINE_LIBRARY_${library} ${library} REQUIRED)
    find_path(TAUTLINE_HEADERS_${library} ${header} REQUIRED)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
        IMPORTED_LOCATION ${TAUTLINE_LIBRARY_${library}} INTERFACE_INCLUDE_DIRECTORIES ${TAUTLINE_HEADERS_${library}})
endfunction()

tautline_import(http_parser::http_parser http_parser http_parser.h)
tautline_import(prometheus::core prometheus-cpp-core prometheus/registry.h)
