# Finds the libraries that Tautline links. The build includes this, and so does the installed package.
# Nothing here is required. What is not found is listed instead, and the includer decides what it can do without:
#   tautline_client_lacks  for tautline::client
#   tautline_server_lacks  for everything else, which needs the client's libraries too

# tautline_find_package(LIST PACKAGE [VERSION]) adds the package to LIST if it is not found.
macro(tautline_find_package lacks package)
    find_package(${package} ${ARGN} QUIET)
    if(NOT ${package}_FOUND)
        list(APPEND ${lacks} ${package})
    endif()
endmacro()

# tautline_import(LIST TARGET HEADER [LIBRARY_NAME...]) is for a library that has no CMake package, or one that wants
# more than is used here. Without a library's name it is headers alone.
function(tautline_import lacks target header)
    if(TARGET ${target})
        return()
    endif()
    string(MAKE_C_IDENTIFIER ${target} name)
    find_path(TAUTLINE_HEADERS_${name} ${header})
    if(ARGN)
        find_library(TAUTLINE_LIBRARY_${name} NAMES ${ARGN})
    endif()
    if(NOT TAUTLINE_HEADERS_${name} OR (ARGN AND NOT TAUTLINE_LIBRARY_${name}))
        set(${lacks} ${${lacks}} ${header} PARENT_SCOPE)
        return()
    endif()
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${TAUTLINE_HEADERS_${name}})
    target_link_libraries(${target} INTERFACE ${TAUTLINE_LIBRARY_${name}})
endfunction()

set(tautline_client_lacks "")
tautline_find_package(tautline_client_lacks Threads)
tautline_find_package(tautline_client_lacks OpenSSL 3)
# Newer versions need their own package, which links Abseil. Debian 12's has none, and is left to CMake's module.
# A copy is not taken merely because its protoc is on PATH, since the module would not take it either.
if(NOT TARGET protobuf::libprotobuf)
    find_package(Protobuf CONFIG QUIET NO_SYSTEM_ENVIRONMENT_PATH)
endif()
if(NOT TARGET protobuf::libprotobuf)
    tautline_find_package(tautline_client_lacks Protobuf)
endif()

set(tautline_server_lacks ${tautline_client_lacks})
tautline_find_package(tautline_server_lacks fmt)
tautline_find_package(tautline_server_lacks spdlog)
tautline_find_package(tautline_server_lacks nlohmann_json 3.11)
tautline_find_package(tautline_server_lacks hwy)
tautline_find_package(tautline_server_lacks SQLite3)
tautline_find_package(tautline_server_lacks SQLiteCpp)
tautline_find_package(tautline_server_lacks PostgreSQL 14)
tautline_find_package(tautline_server_lacks zstd)
tautline_find_package(tautline_server_lacks wslay)
tautline_import(tautline_server_lacks prometheus::core prometheus/registry.h prometheus-cpp-core)
